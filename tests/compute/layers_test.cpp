#include <gmock/gmock.h>

#include <format>

#include "gpu/core/error.hpp"
#include "gpu/eval/layer_table.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/layer_fixture.hpp"
#include "tests/compute/reference/labels.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/scenes.hpp"

// Label maps with touching and multi-part objects, the steps on them, and the links between layers.
namespace limen::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::Pointwise;
using testing::ThrowsMessage;

/// Voronoi cells, some cut off by background. Several cells share each value.
Plane make_label_scene(Size size, double seed_density, unsigned seed) {
  const LabelGrid cells = find_nearest_labels(label_by_flood_fill(draw_random_bits(size, seed_density, seed)), 9);
  return generate_grid<double>(size, [&](int x, int y) { return cells(x, y) == 0 ? 0 : cells(x, y) * 7 % 23 + 1; });
}

class LayerTests : public LayerFixture {
 protected:
  static std::vector<double> import_values(const MultiChannelImage& image,
                                           const std::vector<std::string>& steps = {"import-labels"}) {
    return measure_table(evaluate_layers(image, {{"labels", steps}}), 0).at("label_value");
  }

  /// Three nuclei of 10 x 10 pixels on channel 1, and five foci on channel 2.
  static MultiChannelImage make_cell_image() {
    const Size size{70, 30};
    const Plane nuclei = draw_boxes(size, {{5, 5, 10, 10, 200}, {20, 5, 10, 10, 150}, {50, 5, 10, 10, 100}});
    const Plane foci = draw_boxes(size, {{6, 6, 2, 2, 10},
                                         {14, 6, 8, 1, 20},  // One pixel in the first nucleus, two in the second.
                                         {13, 9, 9, 1, 30},  // Two pixels in each.
                                         {24, 12, 3, 1, 40},
                                         {40, 25, 2, 2, 50}});
    return convert_to_multi_channel_image({nuclei, foci}, Depth::u8);
  }

  const Plane scene = make_label_scene({150, 70}, 0.005, 1);
  const LabelGrid scene_labels = number_values(scene.size, scene);
  const LayerText nuclei{"nuclei", {"threshold low=1"}};
};

TEST_P(LayerTests, MeasuresTouchingAndMultiPartObjects) {
  const PixelSize pixel_size{0.25, 0.4, "mm"};
  const StepResult result = run_on_labels(scene, {}, pixel_size);
  ASSERT_TRUE(get_labels(result) == scene_labels);
  for (const Measure measure : get_all_measures()) {
    const MeasurementColumn column = measure_objects(result, {&measure, 1}).at(0);
    EXPECT_THAT(column.values, Pointwise(DoubleNear(1e-5), measure_labels(scene_labels, measure, scene, pixel_size)))
        << column.name;
  }
}

TEST_P(LayerTests, MeasuresHullsOfScatteredObjectsInBatches) {
  // 5,000 objects with one pixel in the first row and one in the last.
  const Size size{70, 4000};
  constexpr int object_count = 5000;
  Plane values(size);
  for (int i = 0; i < object_count; ++i) values.cells[i] = values.cells[size.get_area() - 1 - i] = i + 1;
  const StepResult result = run_on_labels(values, {});
  EXPECT_THAT(measure_objects(result, std::array{Measure::feret_diameter}).at(0).values,
              Pointwise(DoubleNear(1e-9), measure_labels(get_labels(result), Measure::feret_diameter)));
}

TEST_P(LayerTests, SamplesTouchingObjects) {
  const StepResult result = run_on_labels(scene, {});
  const Viewport viewport{.samples = scene.size};
  EXPECT_TRUE(convert_to_label_grid(
                  get_backend().get_object_ops().sample_labels(result.mask.get_label_map(), viewport)) == scene_labels);
}

TEST_P(LayerTests, ImportsOffsetIntegersAndFloats) {
  MultiChannelImage image = convert_to_multi_channel_image(
      {draw_boxes({9, 2}, {{0, 0, 2, 1, 7}, {2, 0, 2, 1, -2.5}, {5, 1, 1, 1, -0.0}, {6, 1, 1, 1, invalid}})},
      Depth::f32);
  EXPECT_THAT(import_values(image), ElementsAre(7, -2.5));
  image.value_offset = 4e9;
  EXPECT_THAT(import_values(image), ElementsAre(4e9 + 7, 4e9 - 2.5, 4e9));
  image.value_offset = -7;
  EXPECT_THAT(import_values(image), ElementsAre(-9.5, -7));
  EXPECT_THAT([] { import_values(convert_to_multi_channel_image({Plane({2, 2}, 2e7)}, Depth::f32)); },
              ThrowsMessage<StepError>(HasSubstr("renumber the labels")));
}

TEST_P(LayerTests, ImportsColoursOfEqualLuminanceAsSeparateObjects) {
  const Plane red = draw_boxes({4, 1}, {{0, 0, 1, 1, 2}});
  const Plane green = draw_boxes({4, 1}, {{1, 0, 1, 1, 1}});
  const Plane blue = draw_boxes({4, 1}, {{2, 0, 1, 1, 1}});
  const MultiChannelImage image = convert_to_multi_channel_image({red, green, blue}, Depth::u8);
  EXPECT_THAT(import_values(image), ElementsAre(0x020000, 0x000100, 0x000001));
  EXPECT_THAT(import_values(image, {"channel number=1", "import-labels"}), ElementsAre(2));
  EXPECT_THAT(import_values(convert_to_multi_channel_image({red, red, red}, Depth::u16)), ElementsAre(2));
}

TEST_P(LayerTests, ExpandsToTheNearestObjectForAnyPixelShape) {
  const Plane sparse =
      draw_boxes({203, 45}, {{3, 2, 1, 1, 1}, {3, 40, 1, 1, 2}, {101, 20, 2, 2, 3}, {199, 20, 1, 2, 4}});
  for (const Plane& values : {scene, sparse}) {
    const LabelGrid labels = number_values(values.size, values);
    for (const double aspect : {1.0, 0.5, 3.0}) {
      for (const double distance : {1.0, 6.0, values == sparse ? 300 : 14.5}) {
        const StepResult result = run_on_labels(values, {std::format("expand-labels distance={}um", distance / 2)},
                                                {0.5, 0.5 * aspect, "µm"});
        EXPECT_TRUE(get_labels(result) == number_values(values.size, find_nearest_labels(labels, distance, aspect)))
            << "distance " << distance << ", aspect " << aspect;
      }
    }
  }
}

TEST_P(LayerTests, RejectsDistancesThatAreNotLengths) {
  EXPECT_THAT([] { parse_step("expand-labels distance=2um2"); }, ThrowsMessage<RecipeError>(HasSubstr("not a length")));
  EXPECT_THAT([&] { run_on_labels(scene, {"expand-labels distance=2um"}); },
              ThrowsMessage<StepError>(HasSubstr("needs a pixel size")));
}

TEST_P(LayerTests, ErodesAndOpensEachObjectAsIfItWereAlone) {
  for (const std::string step : {"erode radius=2", "erode radius=1 shape=square", "open radius=4"}) {
    LabelGrid expected(scene.size);
    for (uint32_t label = 1; label <= std::ranges::max(scene_labels.cells); ++label) {
      const BitGrid alone =
          generate_grid<uint8_t>(scene.size, [&](int x, int y) { return scene_labels(x, y) == label; });
      const BitGrid kept = convert_to_bit_grid(evaluate_step_texts(get_cpu_backend(), alone, {step}).mask.get_bits());
      for_each_pixel(scene.size, [&](int x, int y) { expected(x, y) += kept(x, y) * label; });
    }
    EXPECT_TRUE(get_labels(run_on_labels(scene, {step})) == number_values(scene.size, expected)) << step;
  }
}

TEST_P(LayerTests, GivesAddedPixelsToTheNearestObject) {
  const LabelGrid nearest = find_nearest_labels(scene_labels, 6);
  const BitGrid foreground = generate_grid<uint8_t>(scene.size, [&](int x, int y) { return scene(x, y) > 0; });
  for (const std::string step : {"dilate radius=3 shape=square", "close radius=4"}) {
    const BitGrid grown =
        convert_to_bit_grid(evaluate_step_texts(get_cpu_backend(), foreground, {step}).mask.get_bits());
    EXPECT_TRUE(get_labels(run_on_labels(scene, {step})) ==
                number_values(scene.size, [&](int x, int y) { return grown(x, y) * nearest(x, y); }))
        << step;
  }
}

TEST_P(LayerTests, FiltersObjectsWithoutMergingNeighbours) {
  const Plane values = draw_boxes({140, 9}, {{0, 1, 60, 5, 4}, {60, 1, 4, 5, 3}, {64, 1, 1, 5, 9}, {65, 1, 70, 5, 2}});
  const auto get_values = [&](const std::string& step) {
    return run_on_labels(values, {step}).mask.get_attributes().label_values.value();
  };
  EXPECT_THAT(get_values("keep min=20 max=300"), ElementsAre(4, 3));
  EXPECT_THAT(get_values("drop min=20 max=20"), ElementsAre(4, 9, 2));
  EXPECT_THAT(get_values("remove-small min_area=6"), ElementsAre(4, 3, 2));
  EXPECT_THAT(get_values("remove-debris share=0.1"), ElementsAre(4, 2));
  EXPECT_THAT(get_values("clear-border"), ElementsAre(3, 9, 2));
  EXPECT_THAT(get_values("keep min=1000"), ElementsAre());
  EXPECT_FALSE(run_on_labels(values, {"invert-mask"}).mask.is_labelled());
}

TEST_P(LayerTests, FillsOnlyHolesThatOneObjectEncloses) {
  const Plane values = draw_boxes({20, 9}, {{1, 1, 9, 7, 1}, {10, 1, 9, 7, 2}, {3, 3, 2, 2, 0}, {9, 4, 1, 1, 0}});
  EXPECT_THAT(measure_objects(run_on_labels(values, {"fill-holes"}), std::array{Measure::area}).at(0).values,
              ElementsAre(62, 63));
}

TEST_P(LayerTests, SplitsObjectsIntoConnectedParts) {
  const Plane values = generate_grid<double>(
      scene.size, [bits = draw_random_bits(scene.size, 0.55, 2)](int x, int y) { return bits(x, y) + 1; });
  for (const auto connectivity : {Connectivity::four, Connectivity::eight}) {
    const auto label_value = [&](double value) {
      return label_by_flood_fill(
          generate_grid<uint8_t>(values.size, [&](int x, int y) { return values(x, y) == value; }), connectivity);
    };
    const LabelGrid first = label_value(1);
    const LabelGrid second = label_value(2);
    const StepResult result =
        run_on_labels(values, {connectivity == Connectivity::four ? "objects connectivity=4" : "objects"});
    EXPECT_TRUE(get_labels(result) ==
                number_values(values.size, [&](int x, int y) { return double(first(x, y)) - second(x, y); }));
  }
}

TEST_P(LayerTests, SplitsAnObjectThatItsNeighbourSurrounds) {
  const Plane values = generate_grid<double>({90, 60}, [](int x, int y) {
    const bool is_in_disc = std::hypot(x - 30, y - 28) <= 15 || std::hypot(x - 55, y - 33) <= 15;
    return is_in_disc ? 5 : 8;
  });
  for (const std::string step : {"watershed depth=3", "split brightness=0"}) {
    const StepResult result = run_on_labels(values, {step});
    const LabelGrid labels = get_labels(result);
    EXPECT_NE(labels(30, 28), labels(55, 33)) << step;
    const std::vector<double>& label_values = result.mask.get_attributes().label_values.value();
    EXPECT_EQ(std::ranges::count(label_values, 5), 2) << step;
    for_each_pixel(values.size, [&](int x, int y) {
      ASSERT_TRUE(labels(x, y) == 0 || label_values[labels(x, y) - 1] == values(x, y)) << step;
    });
  }
}

TEST_P(LayerTests, AssignsParentsByLargestOverlap) {
  const Plane children = make_label_scene(scene.size, 0.003, 5);
  const Evaluation evaluation =
      evaluate_layers(convert_to_multi_channel_image({scene, children}, Depth::u8),
                      {{"parents", {"import-labels"}},
                       {"children", {"channel number=2", "import-labels", "assign-parent layer=parents"}}});
  std::vector<double> expected;
  for (const auto& [child, parent] : find_parent_labels(number_values(scene.size, children), scene_labels))
    expected.push_back(parent);
  EXPECT_EQ(measure_table(evaluation, 1).at("parent"), expected);
}

TEST_P(LayerTests, SummarisesChildrenInTheParentsTable) {
  const LayerText foci{"foci", {"channel number=2", "threshold low=1", "assign-parent layer=nuclei"}};
  const Evaluation evaluation = evaluate_layers(make_cell_image(), {nuclei, foci}, PixelSize{2, 2, "µm"});
  EXPECT_THAT(measure_table(evaluation, 1).at("parent"), ElementsAre(1, 2, 1, 2));
  const ColumnValues table = measure_table(evaluation, 0, {Measure::area, Measure::mean, Measure::sum});
  EXPECT_THAT(table.at("foci_count"), ElementsAre(2, 2, 0));
  EXPECT_THAT(table.at("foci_area_total"), ElementsAre(52, 44, 0));
  EXPECT_THAT(table.at("foci_area_mean"), ElementsAre(26, 22, IsNan()));
  EXPECT_THAT(table.at("foci_mean_2_mean"), ElementsAre(20, 30, IsNan()));
  EXPECT_THAT(table.at("foci_sum_2_total"), ElementsAre(310, 280, 0));
  EXPECT_EQ(measure_layer(evaluation, 0, std::array{Measure::area}).back().unit, "µm²");
}

TEST_P(LayerTests, KeepsParentsOfRingsThroughRenumbering) {
  const LayerText ring{"ring",
                       {"copy-layer layer=nuclei", "drop measure=mean min=200", "expand-labels distance=1",
                        "subtract-layer layer=nuclei"}};
  const Evaluation evaluation = evaluate_layers(make_cell_image(), {nuclei, ring});
  EXPECT_THAT(measure_table(evaluation, 1).at("parent"), ElementsAre(2, 3));
  EXPECT_THAT(measure_table(evaluation, 1).at("area"), ElementsAre(40, 40));
  EXPECT_THAT(measure_table(evaluation, 0).at("ring_count"), ElementsAre(0, 1, 1));
}

TEST_P(LayerTests, LinksALayerToEveryLayerThatItNames) {
  // Names that could collide with other columns.
  const LayerText foci{"count", {"channel number=2", "threshold low=1"}};
  const LayerText copy{"parent", {"copy-layer layer=count", "drop max=3", "assign-parent layer=nuclei"}};
  const LayerText grandchild{"parent_area", {"copy-layer layer=parent"}};
  const Evaluation evaluation = evaluate_layers(make_cell_image(), {nuclei, foci, copy, grandchild});
  const ColumnValues table = measure_table(evaluation, 2, {get_all_measures().begin(), get_all_measures().end()});
  EXPECT_THAT(table.at("parent"), ElementsAre(1, 2, 1));
  EXPECT_THAT(table.at("count_parent"), ElementsAre(1, 2, 3));
  EXPECT_THAT(measure_table(evaluation, 0).at("parent_count"), ElementsAre(2, 1, 0));
  EXPECT_THAT(measure_table(evaluation, 1).at("parent_count"), ElementsAre(1, 1, 1, 0, 0));
}

TEST_P(LayerTests, CopiesTheRegionAndTheChannel) {
  const LayerText foci{"foci", {"rectangle x=0 y=0 width=35 height=20", "channel number=2", "threshold low=1"}};
  const auto evaluate_copy = [&](const std::vector<std::string>& steps) {
    return evaluate_layers(make_cell_image(), {foci, {"copy", steps}}).layers[1].get_last_result().mask;
  };
  EXPECT_EQ(evaluate_copy({"copy-layer layer=foci", "expand-labels distance=99"}).get_pixel_count(), 35U * 20);
  EXPECT_EQ(evaluate_copy({"rectangle x=0 y=0 width=15 height=30", "copy-layer layer=foci"}).get_pixel_count(), 7U);
  EXPECT_EQ(evaluate_copy({"copy-layer layer=foci", "keep measure=mean min=40"}).get_pixel_count(), 3U);
  EXPECT_EQ(evaluate_copy({"channel number=1", "copy-layer layer=foci", "keep measure=mean min=200"}).get_pixel_count(),
            4U);
}

LIMEN_ON_BOTH_BACKENDS(LayerTests);

}  // namespace
}  // namespace limen::test
