#include "tests/compute/reference/objects.hpp"

#include <numbers>
#include <set>

#include "gpu/analysis/measurements.hpp"
#include "gpu/filters/mask/cleanup.hpp"
#include "gpu/filters/mask/watershed.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/window_ops.hpp"
#include "tests/compute/reference/reference.hpp"
#include "tests/compute/scenes.hpp"

namespace limen::test {
namespace {

BitGrid draw_discs(Size size, const std::vector<std::array<double, 3>>& circles) {
  return generate_grid<uint8_t>(size, [&](int x, int y) {
    return std::ranges::any_of(circles, [&](auto disc) { return std::hypot(x - disc[0], y - disc[1]) <= disc[2]; });
  });
}

/// Large enough for one object to span many threads and blocks.
std::vector<std::pair<std::string, BitGrid>> make_worst_case_masks() {
  const Size size{523, 401};
  return {{"spiral", draw_spiral(size)},
          {"checkerboard", draw_checkerboard(size)},
          {"noise at the 8-connected percolation point", draw_random_bits(size, 0.41, 1)},
          {"noise at the 4-connected percolation point", draw_random_bits(size, 0.59, 2)},
          {"giant", draw_discs(size, {{260, 200, 230}})},
          {"full", BitGrid(size, 1)},
          {"empty", BitGrid(size, 0)}};
}

using ObjectTests = BackendTest;

TEST_P(ObjectTests, WorstCaseMasksAreLabelledInRasterOrder) {
  for (const auto& [name, mask] : make_worst_case_masks()) {
    for (const auto connectivity : {Connectivity::four, Connectivity::eight}) {
      const Mask actual(convert_to_bit_mask(mask).transfer_to_backend(get_backend()), connectivity);
      const LabelGrid expected = label_by_flood_fill(mask, connectivity);
      EXPECT_EQ(actual.get_label_map().count, std::ranges::max(expected.cells)) << name;
      EXPECT_TRUE(convert_to_label_grid(actual.make_label_image()) == expected) << name;
    }
  }
}

TEST_P(ObjectTests, ReconstructionSelectsSeededObjectsAtAnyDensity) {
  for (const auto& [name, mask] : make_worst_case_masks()) {
    for (const auto connectivity : {Connectivity::four, Connectivity::eight}) {
      for (const double density : {0.0001, 0.002, 0.3}) {
        const BitGrid seeds = draw_random_bits(mask.size, density, 7);
        const LabelGrid labels = label_by_flood_fill(mask, connectivity);
        std::set<uint32_t> seeded;
        for_each_pixel(mask.size, [&](int x, int y) { seeded.insert(seeds(x, y) ? labels(x, y) : 0); });
        const BitGrid expected = generate_grid<uint8_t>(
            mask.size, [&](int x, int y) { return mask(x, y) && seeded.contains(labels(x, y)); });
        const BitMask reconstructed = get_backend().get_object_ops().reconstruct_from_seeds(
            convert_to_bit_mask(mask).transfer_to_backend(get_backend()), connectivity,
            convert_to_bit_mask(seeds).transfer_to_backend(get_backend()));
        EXPECT_TRUE(convert_to_bit_grid(reconstructed) == expected) << name << " with seeds of density " << density;
      }
    }
  }
}

TEST_P(ObjectTests, FillHolesAndWatershedMatchReferenceOnWorstCaseMasks) {
  for (const auto& [name, mask] : make_worst_case_masks()) {
    const ReferenceInput input{Depth::u8, {}, Plane(mask.size), mask, {}};
    EXPECT_TRUE(convert_to_bit_grid(evaluate_step_texts(get_backend(), mask, {"fill-holes"}).mask.get_bits()) ==
                compute_reference(FillHoles{}, input).mask)
        << name;
    Watershed shallow_watershed;
    shallow_watershed.depth = 0.25F;
    EXPECT_TRUE(
        convert_to_bit_grid(evaluate_step_texts(get_backend(), mask, {"watershed depth=0.25"}).mask.get_bits()) ==
        compute_reference(shallow_watershed, input).mask)
        << name;
  }
}

TEST_P(ObjectTests, DistancesAreExact) {
  for (const auto& [name, mask] : make_worst_case_masks()) {
    Plane expected = compute_squared_distances(mask);
    for (double& value : expected.cells) value = std::sqrt(float(value));
    EXPECT_TRUE(convert_to_plane(get_backend().get_window_ops().compute_distance_transform(
                    convert_to_bit_mask(mask).transfer_to_backend(get_backend()), 1)) == expected)
        << name;
  }
}

TEST_P(ObjectTests, DistancesSaturateInVeryWideImage) {
  const Size size{150'003, 3};
  for (const int gap : {0, 70'007, size.width - 1}) {
    const BitGrid mask = generate_grid<uint8_t>(size, [&](int x, int y) { return x != gap || y != 0; });
    const Plane expected = generate_grid<double>(
        size, [&](int x, int y) { return std::sqrt(float(std::min(std::pow(x - gap, 2) + y * y, 65000.0 * 65000))); });
    EXPECT_TRUE(convert_to_plane(get_backend().get_window_ops().compute_distance_transform(
                    convert_to_bit_mask(mask).transfer_to_backend(get_backend()), 1)) == expected)
        << gap;
  }
}

TEST_P(ObjectTests, MeasuresMaskWithMillionsOfRuns) {
  // Isolated pixels on the left; on the right, a checkerboard that is one 8-connected object.
  const Size size{3000, 2000};
  const BitGrid mask = generate_grid<uint8_t>(
      size, [](int x, int y) { return x < 100 ? x % 2 == 0 && y % 2 == 0 && x < 98 : (x + y) % 2 == 0; });
  const auto table =
      measure_objects(evaluate_step_texts(get_backend(), mask, {}), std::array{Measure::area, Measure::centroid_y});
  std::vector<double> areas(49 * 1000 + 1, 1);
  areas[49] = 1450 * 2000;
  EXPECT_TRUE(table[0].values == areas);
  EXPECT_EQ(table[1].values.at(49), 1000);
  EXPECT_EQ(table[1].values.back(), 1998.5);
}

TEST_P(ObjectTests, WatershedSplitsTouchingDiscsButNotEllipse) {
  const BitGrid touching = draw_discs({120, 90}, {{30, 30, 15}, {55, 36, 15}, {40, 56, 14}});
  EXPECT_EQ(evaluate_step_texts(get_backend(), touching, {}).mask.get_label_map().count, 1U);
  EXPECT_EQ(evaluate_step_texts(get_backend(), touching, {"watershed"}).mask.get_label_map().count, 3U);
  EXPECT_EQ(evaluate_step_texts(get_backend(), touching, {"watershed depth=14"}).mask.get_label_map().count, 1U);
  const BitGrid ellipse = generate_grid<uint8_t>({120, 120}, [](int x, int y) {
    return std::hypot((0.8 * (x - 60) + 0.6 * (y - 60)) / 50, (0.6 * (x - 60) - 0.8 * (y - 60)) / 15) < 1;
  });
  EXPECT_TRUE(convert_to_bit_grid(evaluate_step_texts(get_backend(), ellipse, {"watershed"}).mask.get_bits()) ==
              ellipse);
}

TEST_P(ObjectTests, EveryMeasureMatchesReference) {
  const Size size{331, 157};
  const PixelSize scale{0.25, 0.4, "mm"};
  for (const Depth depth : depths) {
    const std::vector channels{draw_blob_plane(size, depth, 3), draw_uniform_noise(size, depth, 4)};
    // Blobs, and thresholded noise: tiny diagonally adjacent objects and one very large object.
    for (const std::string_view recipe : {"blobs", "specks"}) {
      const Steps steps = parse_steps({"auto", depth == Depth::u16 ? "objects" : "objects connectivity=4"});
      const EvaluationRequest request{make_memory_image(convert_to_multi_channel_image(channels, depth)),
                                      steps,
                                      {},
                                      recipe == "blobs" ? 0 : 1,
                                      scale};
      const StepResult step_result = evaluate_first_layer(get_backend(), request).back();
      const LabelGrid labels = convert_to_label_grid(step_result.mask.make_label_image());
      for (const Measure measure : get_all_measures()) {
        const std::vector<MeasurementColumn> columns = measure_objects(step_result, {&measure, 1});
        ASSERT_EQ(columns.size(), is_intensity(measure) ? 2U : 1U);
        for (size_t channel = 0; channel < columns.size(); ++channel) {
          const std::vector<double> expected = measure_labels(labels, measure, channels[channel], scale);
          ASSERT_EQ(columns[channel].values.size(), expected.size());
          for (size_t i = 0; i < expected.size(); ++i) {
            if (std::isnan(expected[i])) continue;  // A round object has no orientation.
            const double error = columns[channel].values[i] - expected[i];
            const double tolerance = depth == Depth::f32 && is_intensity(measure) ? 1e-3 : 1e-5;
            ASSERT_LE(std::abs(measure == Measure::orientation ? std::remainder(error, 180) : error),
                      tolerance + 1e-7 * std::abs(expected[i]))
                << columns[channel].name << " of object " << i << " among " << recipe;
          }
        }
      }
    }
  }
}

TEST_P(ObjectTests, DiscMeasurementsMatchAnalyticValues) {
  const StepResult step_result = evaluate_step_texts(get_backend(), draw_discs({140, 140}, {{70, 60, 50}}), {});
  using enum Measure;
  const auto table =
      measure_objects(step_result, std::array{perimeter, circularity, major_axis, feret_diameter, centroid_y});
  EXPECT_NEAR(table[0].values.at(0), 100 * std::numbers::pi, 2.5);
  EXPECT_NEAR(table[1].values.at(0), 1, 0.02);
  EXPECT_NEAR(table[2].values.at(0), 100, 0.2);
  EXPECT_NEAR(table[3].values.at(0), 101, 0.5);
  EXPECT_EQ(table[4].values.at(0), 60.5);
}

TEST_P(ObjectTests, IntensitiesUseSourceChannelsAndSkipInvalidPixels) {
  Plane first({9, 9}, 10);
  first(4, 4) = 100;
  Plane second({9, 9}, 2.5);
  second(4, 4) = invalid;
  const StepResult step_result = evaluate_step_texts(
      get_backend(), convert_to_multi_channel_image({first, second}, Depth::f32), {"gaussian", "threshold low=0"});
  const auto table = measure_objects(step_result, std::array{Measure::maximum, Measure::sum});
  EXPECT_EQ(table[0].values, std::vector{100.0});
  EXPECT_EQ(table[3].name, "sum_2");
  EXPECT_EQ(table[3].values, std::vector{200.0});
}

TEST_P(ObjectTests, KeepUsesCalibratedUnitsAndInclusiveBounds) {
  const Plane squares =
      generate_grid<double>({30, 9}, [](int x, int y) { return y < 3 && (x < 1 || (x >= 10 && x < 20)); });
  const auto count_pixels = [&](const std::string& limit) {
    return run_steps(get_backend(), convert_to_multi_channel_image({squares}, Depth::u8), parse_steps({"auto", limit}),
                     {0.1, 0.1, "mm"})
        .mask.get_pixel_count();
  };
  EXPECT_EQ(count_pixels("keep min=0.3mm2 max=0.3mm2"), 30U);
  EXPECT_EQ(count_pixels("drop min=0.3mm2 max=0.3mm2"), 3U);
}

LIMEN_ON_BOTH_BACKENDS(ObjectTests);

}  // namespace
}  // namespace limen::test
