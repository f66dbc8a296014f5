#include "tests/compute/reference/cells.hpp"

#include <gmock/gmock.h>

#include <format>

#include "gpu/analysis/measurements.hpp"
#include "tests/compute/reference/labels.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/scenes.hpp"

// Growing cells, mask logic and colocalisation. filters_test.cpp covers only seeds that lie inside the mask.
namespace limen::test {
namespace {

using testing::ElementsAre;
using testing::IsNan;
using testing::NanSensitiveDoubleNear;

class CellTests : public BackendTest {
 protected:
  using StepTexts = std::vector<std::string>;

  /// The last result of the second of two layers. The first is named "other".
  static StepResult evaluate_layer_pair(const MultiChannelImage& image, const StepTexts& other_steps,
                                        const StepTexts& steps, const PixelSize& pixel_size = {},
                                        Backend& backend = get_backend()) {
    const EvaluationRequest request{
        .image = make_memory_image(image),
        .recipe = Recipe({{"other", parse_steps(other_steps)}, {"own", parse_steps(steps)}}),
        .pixel_size = pixel_size};
    return Evaluator(make_fixed_backend_settings(backend)).evaluate_plane(request).layers.back().get_last_result();
  }

  /// Runs `steps` on `signal`, with the labels `other_labels` as the layer "other".
  static StepResult evaluate_with_labels(const LabelGrid& other_labels, const Plane& signal, StepTexts steps,
                                         const PixelSize& pixel_size = {}) {
    steps.insert(steps.begin(), "channel number=2");
    return evaluate_layer_pair(convert_to_multi_channel_image({convert_to_values(other_labels), signal}, Depth::u16),
                               {"import-labels"}, steps, pixel_size);
  }

  template <class T>
  static Plane convert_to_values(const Grid<T>& grid) {
    return generate_grid<double>(grid.size, grid);
  }

  template <class T>
  static Grid<T> make_row_grid(const std::vector<T>& values) {
    return generate_grid<T>({int(values.size()), 1}, [&](int x, int /*y*/) { return values[x]; });
  }

  static LabelGrid fetch_labels(const StepResult& result) {
    return convert_to_label_grid(result.mask.make_label_image());
  }

  /// Each pixel's parent, from 1; 0 for the background.
  static LabelGrid fetch_parent_labels(const StepResult& result) {
    const std::vector<uint32_t>& parents = result.mask.get_attributes().parent_links.at(0).parent_indices;
    LabelGrid labels = fetch_labels(result);
    for (uint32_t& label : labels.cells) label = label == 0 ? 0 : parents.at(label - 1) + 1;
    return labels;
  }

  static std::vector<double> get_summary_values(const StepResult& result) {
    std::vector<double> values;
    values.reserve(result.summary_values.size());
    for (const SummaryValue& entry : result.summary_values) values.push_back(entry.value);
    return values;
  }

  /// Touching objects, of which many have several parts.
  static LabelGrid draw_touching_labels(Size size, unsigned seed) {
    const LabelGrid cells = find_nearest_labels(label_by_flood_fill(draw_random_bits(size, 0.006, seed)), 6);
    return number_values(size, [&](int x, int y) { return cells(x, y) == 0 ? 0 : cells(x, y) % 41 + 1; });
  }
};

TEST_P(CellTests, GrowsFewSeedsFarForAnyPixelShape) {
  const Size size{331, 301};
  const LabelGrid seeds = label_by_flood_fill(draw_random_bits(size, 0.0001, 1));
  const BitGrid mask = draw_random_bits(size, 0.6, 2);
  const Plane noise = draw_uniform_noise(size, Depth::u8, 3);
  // Few levels give many plateaus.
  const Plane signal =
      generate_grid<double>(size, [&](int x, int y) { return mask(x, y) * (1 + int(noise(x, y)) % 5); });
  const Plane levels = generate_grid<double>(size, [&](int x, int y) { return signal(x, y) * 13000; });
  for (const double aspect : {1.0, 2.5, 0.3}) {
    for (const bool uses_signal : {false, true}) {
      for (const auto& [text, distance] : {std::pair("unlimited", HUGE_VAL), std::pair("20um", 40.0)}) {
        const std::string step = std::format("grow-cells layer=other method={} boundaries=bright distance={}",
                                             uses_signal ? "signal" : "distance", text);
        const StepResult cells =
            evaluate_with_labels(seeds, signal, {"threshold low=1", step}, {0.5, 0.5 * aspect, "µm"});
        EXPECT_TRUE(fetch_parent_labels(cells) ==
                    grow_reference_cells(seeds, mask, uses_signal ? &levels : nullptr, distance, aspect))
            << step << ", aspect " << aspect;
      }
    }
  }
}

TEST_P(CellTests, GrowsTouchingSeedsOutsideTheMask) {
  const Size size{150, 140};
  const LabelGrid seeds = draw_touching_labels(size, 4);
  const BitGrid mask = draw_random_bits(size, 0.4, 5);
  const StepResult cells =
      evaluate_with_labels(seeds, convert_to_values(mask), {"threshold low=1", "grow-cells layer=other"});
  EXPECT_TRUE(fetch_parent_labels(cells) == grow_reference_cells(seeds, mask, nullptr));
}

TEST_P(CellTests, FollowsASpiralToItsEnd) {
  const BitGrid spiral = draw_spiral({200, 170});
  LabelGrid seeds(spiral.size);
  seeds(0, 0) = 1;
  const StepResult cells =
      evaluate_with_labels(seeds, convert_to_values(spiral), {"threshold low=1", "grow-cells layer=other"});
  EXPECT_TRUE(fetch_labels(cells) == label_by_flood_fill(spiral));
}

TEST_P(CellTests, DividesAtTheMidpointOrAtTheBoundary) {
  const auto grow_row = [](const std::string& parameters) {
    return fetch_parent_labels(evaluate_with_labels(make_row_grid<uint32_t>({1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0}),
                                                    make_row_grid<double>({5, 4, 1, 4, 5, 6, 7, 9, 7, 5, 0, 5}),
                                                    {"threshold low=1", "grow-cells layer=other " + parameters}))
        .cells;
  };
  EXPECT_THAT(grow_row(""), ElementsAre(1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 0, 0));
  EXPECT_THAT(grow_row("distance=2"), ElementsAre(1, 1, 1, 0, 0, 0, 0, 2, 2, 2, 0, 0));
  EXPECT_THAT(grow_row("method=signal"), ElementsAre(1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 0, 0));
  EXPECT_THAT(grow_row("method=signal boundaries=bright"), ElementsAre(1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 0, 0));
}

TEST_P(CellTests, StaysInsideTheRegion) {
  const StepResult cells =
      evaluate_with_labels(make_row_grid<uint32_t>({1, 0, 0, 2, 2, 0, 0}), Plane({7, 1}, 1),
                           {"rectangle x=1 y=0 width=3 height=1", "threshold low=1", "grow-cells layer=other"});
  EXPECT_THAT(fetch_parent_labels(cells).cells, ElementsAre(0, 2, 2, 2, 0, 0, 0));
}

TEST_P(CellTests, ExplainsAnEmptyMaskAndMissingSeeds) {
  const StepTexts steps{"auto", "grow-cells layer=other method=signal"};
  const StepResult seeds_only = evaluate_with_labels(make_row_grid<uint32_t>({0, 1, 0}), Plane({3, 1}, 7), steps);
  EXPECT_THAT(fetch_labels(seeds_only).cells, ElementsAre(0, 1, 0));
  EXPECT_THAT(seeds_only.note, testing::HasSubstr("only their seeds"));
  const StepResult empty = evaluate_with_labels(LabelGrid({3, 1}), make_row_grid<double>({0, 9, 9}), steps);
  EXPECT_EQ(empty.mask.get_label_map().count, 0U);
  EXPECT_THAT(empty.note, testing::HasSubstr("seeds has no objects"));
}

TEST_P(CellTests, UnitesLayersOfTouchingObjects) {
  const Size size{200, 60};
  const LabelGrid own = draw_touching_labels(size, 6);
  const LabelGrid other = label_by_flood_fill(draw_random_bits(size, 0.3, 7));
  for (const auto& [first, second] : {std::pair(own, other), std::pair(other, own)}) {
    const StepResult united =
        evaluate_with_labels(second, convert_to_values(first), {"import-labels", "add-layer layer=other"});
    const LabelGrid expected = number_values(size, unite_labels(first, second));
    EXPECT_TRUE(fetch_labels(united) == expected);
    // A run that is split in two would add to the perimeter.
    EXPECT_THAT(measure_objects(united, std::array{Measure::perimeter}).at(0).values,
                testing::Pointwise(testing::DoubleNear(1e-5), measure_labels(expected, Measure::perimeter)));
  }
}

TEST_P(CellTests, MaskLogicKeepsAttributes) {
  const auto get_label_values = [](const std::string& step) {
    const StepResult result =
        evaluate_with_labels(make_row_grid<uint32_t>({0, 1, 1, 0, 0, 2}), make_row_grid<double>({7, 7, 0, 9, 9, 0}),
                             {"import-labels", step + " layer=other"});
    return *result.mask.get_attributes().label_values;
  };
  EXPECT_THAT(get_label_values("intersect-layer"), ElementsAre(7));
  EXPECT_THAT(get_label_values("add-layer"), ElementsAre(7, 9, IsNan()));
  EXPECT_THAT(get_label_values("xor-layer"), ElementsAre(7, 9, IsNan()));
}

TEST_P(CellTests, ColocalisationMatchesItsDefinitionAndTheCpu) {
  const Size size{150, 70};
  for (const auto& [depth, level] : {std::pair(Depth::u8, 100.0), {Depth::u16, 1600.0}, {Depth::f32, 0.4}}) {
    const std::vector<Plane> channels{add_invalid_pixels(draw_blob_plane(size, depth, 1), 2),
                                      draw_blob_plane(size, depth, 3)};
    const std::string threshold = std::format("threshold low={}", level);
    const auto evaluate_on_backend = [&](Backend& backend) {
      return evaluate_layer_pair(convert_to_multi_channel_image(channels, depth), {"channel number=2", threshold},
                                 {threshold, "colocalise layer=other"}, {}, backend);
    };
    const StepResult result = evaluate_on_backend(get_backend());
    const LabelGrid labels = fetch_labels(result);
    const std::vector<BitGrid> masks{convert_to_bit_grid(result.mask.get_bits()),
                                     generate_grid<uint8_t>(size, [&](int x, int y) {
                                       return channels[1](x, y) >= level && !std::isnan(channels[0](x, y));
                                     })};
    ASSERT_GT(result.mask.get_label_map().count, 2U);
    for (uint32_t index = 0; index < result.mask.get_label_map().count; ++index) {
      const Colocalisation expected = compute_reference_colocalisation(
          channels, masks, generate_grid<uint8_t>(size, [&](int x, int y) { return labels(x, y) == index + 1; }));
      EXPECT_EQ(result.table_columns.at(0)->values.at(index), expected.overlaps[0]);
      EXPECT_THAT(result.table_columns.at(1)->values.at(index), NanSensitiveDoubleNear(expected.manders[0], 1e-6));
      EXPECT_THAT(result.table_columns.at(2)->values.at(index), NanSensitiveDoubleNear(expected.pearson, 1e-6));
    }
    const Colocalisation plane = compute_reference_colocalisation(channels, masks, BitGrid(size, 1));
    const BitGrid shared = generate_grid<uint8_t>(size, [&](int x, int y) { return masks[0](x, y) & masks[1](x, y); });
    const auto count_pixels = [](const BitGrid& mask) { return double(std::ranges::count(mask.cells, 1)); };
    const double jaccard =
        count_pixels(shared) / (count_pixels(masks[0]) + count_pixels(masks[1]) - count_pixels(shared));
    EXPECT_THAT(
        get_summary_values(result),
        testing::Pointwise(NanSensitiveDoubleNear(1e-6), {plane.pearson, plane.manders[0], plane.manders[1], jaccard}));
    const StepResult on_cpu = evaluate_on_backend(get_cpu_backend());
    EXPECT_THAT(get_summary_values(result), testing::Pointwise(NanSensitiveDoubleNear(0), get_summary_values(on_cpu)));
    for (size_t column = 0; column < 3; ++column) {
      EXPECT_THAT(result.table_columns[column]->values,
                  testing::Pointwise(NanSensitiveDoubleNear(0), on_cpu.table_columns[column]->values));
    }
  }
}

TEST_P(CellTests, ColocalisationIsNanWhereUndefined) {
  const auto colocalise_rows = [](const std::vector<double>& own, const std::vector<double>& other, double offset = 0) {
    MultiChannelImage image = convert_to_multi_channel_image({make_row_grid(own), make_row_grid(other)}, Depth::f32);
    image.value_offset = offset;
    const std::string threshold = std::format("threshold low={}", offset + 1);
    return get_summary_values(evaluate_layer_pair(image, {"channel number=2", threshold},
                                                  {threshold, "colocalise layer=other", "colocalise layer=other"}));
  };
  EXPECT_THAT(colocalise_rows({3, 1, 0}, {5, 5, 5}), ElementsAre(IsNan(), 1, 2. / 3, 2. / 3));
  EXPECT_THAT(colocalise_rows({0, 0}, {0, 0}), ElementsAre(IsNan(), IsNan(), IsNan(), IsNan()));
  EXPECT_THAT(colocalise_rows({2, -1}, {0, 4}), ElementsAre(-1, IsNan(), 0, 0));
  EXPECT_THAT(colocalise_rows({2, -1}, {0, 4}, 10), ElementsAre(-1, 9. / 21, 10. / 24, 0));
  EXPECT_THAT(colocalise_rows({1, invalid}, {invalid, 1}), ElementsAre(IsNan(), IsNan(), IsNan(), IsNan()));
}

TEST_P(CellTests, ColocalisesChannelsOfDifferentTypes) {
  const Plane red = make_row_grid<double>({10, 20, 70});
  const StepResult result = evaluate_layer_pair(convert_to_multi_channel_image({red, red, red}, Depth::u8),
                                                {"gray red=-1 green=0 blue=0", "threshold low=-20"},
                                                {"channel number=1", "threshold low=20", "colocalise layer=other"});
  EXPECT_THAT(get_summary_values(result), ElementsAre(testing::DoubleEq(-1), 0.3, IsNan(), 1. / 3));
  EXPECT_EQ(result.table_columns.at(0)->name, "other_overlap");
  EXPECT_EQ(result.summary_values.at(1).name, "other_manders_m1");
}

LIMEN_ON_BOTH_BACKENDS(CellTests);

}  // namespace
}  // namespace limen::test
