#include <format>
#include <numeric>
#include <random>

#include "gpu/analysis/measurements.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/core/error.hpp"
#include "tests/compute/reference/windows.hpp"
#include "tests/compute/scenes.hpp"

// Property tests with seeded random images.
namespace limen::test {
namespace {

class Properties : public BackendTest {
 protected:
  static Size make_random_size(unsigned seed) {
    std::mt19937 random(seed);
    return {int(20 + random() % 150), int(20 + random() % 100)};
  }

  /// Returns std::nullopt if the method does not converge.
  static std::optional<BitGrid> compute_step_mask(const std::string& step, const Plane& plane, Depth depth) {
    try {
      return convert_to_bit_grid(
          evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, depth), {step}).mask.get_bits());
    } catch (const StepError&) {
      return {};
    }
  }

  static Plane rescale_plane(const Plane& plane, double factor, double shift) {
    return map_valid_pixels(plane, [&](int x, int y) { return plane(x, y) * factor + shift; });
  }

  static Plane make_noisy_plane(Depth depth, double level, double sigma) {
    std::mt19937 random(5);
    std::normal_distribution<double> distribution(level, sigma);
    return generate_grid<double>({300, 200}, [&](int, int) {
      return depth == Depth::f32 ? distribution(random) : std::round(distribution(random));
    });
  }
};

TEST_P(Properties, AutomaticMasksAreInvariantToScaleOffsetAndType) {
  int converged_count = 0;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Plane plane = draw_blob_plane(make_random_size(seed), Depth::u8, seed);
    std::vector<std::string> steps{"multi-otsu classes=5", "hysteresis"};
    for (const std::string_view method : method_names) steps.push_back(std::format("auto method={}", method));
    for (const std::string& step : steps) {
      SCOPED_TRACE(step);
      const auto mask = compute_step_mask(step, plane, Depth::u8);
      converged_count += mask ? 1 : 0;
      EXPECT_TRUE(mask == compute_step_mask(step, rescale_plane(plane, 16, 0), Depth::u16));
      EXPECT_TRUE(mask == compute_step_mask(step, rescale_plane(plane, 1, 30000), Depth::u16));
      EXPECT_TRUE(mask == compute_step_mask(step, rescale_plane(plane, 3, -500), Depth::f32));
      EXPECT_TRUE(mask == compute_step_mask(step, rescale_plane(plane, 65536, 0), Depth::f32));
      EXPECT_TRUE(mask == compute_step_mask(step, rescale_plane(plane, 1.0 / 255, 0), Depth::f32));
    }
  }
  EXPECT_GT(converged_count, 60);
}

TEST_P(Properties, FloatOutliersDoNotAffectOtherPixels) {
  const Plane plane = draw_blob_plane({200, 150}, Depth::f32, 1);
  Plane corrupted = plane;
  corrupted(3, 3) = 3e38;
  corrupted(4, 3) = 1e6;
  corrupted(5, 3) = -9999;
  for (const std::string step :
       {"auto", "auto method=li", "auto method=minimum", "sauvola k=-0.3 range=0.5", "sauvola k=-0.3"}) {
    const BitGrid expected_mask = *compute_step_mask(step, plane, Depth::f32);
    const BitGrid actual_mask = *compute_step_mask(step, corrupted, Depth::f32);
    const int changed_count = std::transform_reduce(expected_mask.cells.begin(), expected_mask.cells.end(),
                                                    actual_mask.cells.begin(), 0, std::plus{}, std::not_equal_to{});
    EXPECT_LE(changed_count, 10) << step;
  }
}

TEST_P(Properties, OpeningAndClosingAreIdempotent) {
  int changed_count = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const BitGrid mask = draw_random_bits(make_random_size(seed), seed % 2 == 0 ? 0.97 : 0.03, seed);
    const std::string step = std::format("{} radius={} shape={}", seed % 2 == 0 ? "open" : "close", 1 + seed % 3,
                                         seed % 4 < 2 ? "disk" : "square");
    const BitGrid first_result = convert_to_bit_grid(evaluate_step_texts(get_backend(), mask, {step}).mask.get_bits());
    changed_count += first_result == mask ? 0 : 1;
    EXPECT_TRUE(first_result ==
                convert_to_bit_grid(evaluate_step_texts(get_backend(), mask, {step, step}).mask.get_bits()))
        << step;
  }
  EXPECT_GE(changed_count, 10);
}

TEST_P(Properties, DilatedBorderPixelEqualsFootprint) {
  for (int radius = 1; radius <= 66; ++radius) {
    for (const int pixel_x : {0, 1, 63, 64, 126, 127}) {
      BitGrid dot({128, 70});
      dot(pixel_x, 0) = 1;
      const BitGrid disk = generate_grid<uint8_t>(
          dot.size, [&](int x, int y) { return (x - pixel_x) * (x - pixel_x) + y * y <= radius * radius; });
      const BitGrid square =
          generate_grid<uint8_t>(dot.size, [&](int x, int y) { return std::max(std::abs(x - pixel_x), y) <= radius; });
      const std::string step = std::format("dilate radius={}", radius);
      ASSERT_TRUE(convert_to_bit_grid(evaluate_step_texts(get_backend(), dot, {step}).mask.get_bits()) == disk)
          << step << " at " << pixel_x;
      ASSERT_TRUE(convert_to_bit_grid(
                      evaluate_step_texts(get_backend(), dot, {step + " shape=square"}).mask.get_bits()) == square)
          << step << " at " << pixel_x;
    }
  }
}

TEST_P(Properties, AreasSumToForegroundAndCircularityIsAtMostOne) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const BitGrid mask = draw_random_bits(make_random_size(seed), 0.05 * seed, seed);
    const StepResult step_result =
        evaluate_step_texts(get_backend(), mask, {seed % 2 == 0 ? "objects connectivity=4" : "objects connectivity=8"});
    const std::vector<MeasurementColumn> table =
        measure_objects(step_result, std::array{Measure::area, Measure::circularity});
    EXPECT_EQ(std::reduce(table[0].values.begin(), table[0].values.end()), std::ranges::count(mask.cells, 1));
    EXPECT_EQ(step_result.mask.get_pixel_count(), uint64_t(std::ranges::count(mask.cells, 1)));
    EXPECT_TRUE(std::ranges::all_of(table[1].values, [](double value) { return value > 0 && value <= 1; }));
  }
}

TEST_P(Properties, LocalMethodsReturnUniformMaskForPureNoise) {
  const std::vector<std::pair<Depth, Plane>> pages{{Depth::u8, make_noisy_plane(Depth::u8, 220, 5)},
                                                   {Depth::u8, make_noisy_plane(Depth::u8, 180, 0.3)},
                                                   {Depth::u16, make_noisy_plane(Depth::u16, 3000, 60)},
                                                   {Depth::f32, make_noisy_plane(Depth::f32, 0.8, 0.02)}};
  for (const Step& filter : get_default_steps()) {
    if (get_step_family(filter) != Family::local) continue;
    const std::string id(get_step_info(filter).id);
    for (const auto& [depth, page] : pages) {
      EXPECT_EQ(std::ranges::count(compute_step_mask(id + " foreground=dark", page, depth)->cells, 1), 0) << id;
      const auto bright = std::ranges::count(compute_step_mask(id, page, depth)->cells, 1);
      EXPECT_TRUE(bright == 0 || bright == std::ssize(page.cells)) << id << " selects " << bright;
    }
  }
}

TEST_P(Properties, EveryLocalMethodFindsStrokesOnNoisyPaper) {
  Plane page = make_noisy_plane(Depth::u8, 200, 3);
  const BitGrid ink = generate_grid<uint8_t>(page.size, [](int x, int y) { return x % 30 > 25 && y % 50 > 15; });
  for_each_pixel(page.size, [&](int x, int y) { page(x, y) -= 140 * ink(x, y); });
  for (const Step& filter : get_default_steps()) {
    if (get_step_family(filter) != Family::local || get_step_info(filter).id == "spots") continue;
    const BitGrid actual =
        *compute_step_mask(std::string(get_step_info(filter).id) + " foreground=dark", page, Depth::u8);
    const int mismatch_count = std::transform_reduce(ink.cells.begin(), ink.cells.end(), actual.cells.begin(), 0,
                                                     std::plus{}, std::not_equal_to{});
    EXPECT_LT(mismatch_count, std::ranges::count(ink.cells, 1) / 20) << get_step_info(filter).id;
  }
}

TEST_P(Properties, LocalDefaultsTolerateHotPixelAndNegativeValues) {
  const BitGrid ink = generate_grid<uint8_t>({300, 200}, [](int x, int y) { return x % 30 > 25 && y % 50 > 15; });
  const Plane background = make_noisy_plane(Depth::u16, 200, 3);
  Plane hot_pixel_plane =
      generate_grid<double>(ink.size, [&](int x, int y) { return background(x, y) - 140 * ink(x, y); });
  const Plane negative = generate_grid<double>(ink.size, [&](int x, int y) { return hot_pixel_plane(x, y) - 1000; });
  hot_pixel_plane(5, 5) = 65535;
  for (const std::string id : {"local-mean", "local-median", "niblack", "sauvola", "nick", "phansalkar", "isauvola"}) {
    for (const auto& actual : {compute_step_mask(id + " foreground=dark", hot_pixel_plane, Depth::u16),
                               compute_step_mask(id + " foreground=dark", negative, Depth::f32)}) {
      const auto expected = double(std::ranges::count(ink.cells, 1));
      EXPECT_NEAR(double(std::ranges::count(actual->cells, 1)), expected, expected / 4) << id;
    }
  }
}

TEST_P(Properties, NoiseEstimateIgnoresObjects) {
  Plane page = make_noisy_plane(Depth::u16, 3000, 40);
  for_each_pixel(page.size, [&](int x, int y) { page(x, y) += x > 250 && y % 20 < 10 ? 2000 : 0; });
  EXPECT_NEAR(evaluate_step_texts(get_backend(), convert_to_multi_channel_image({page}, Depth::u16), {})
                  .gray.get_noise_deviation(),
              40, 10);
}

TEST_P(Properties, ConstantOrInvalidImageYieldsEmptyMaskAndNote) {
  for (const Step& filter : get_default_steps()) {
    const std::string id(get_step_info(filter).id);
    if ((get_step_family(filter) != Family::local && get_step_family(filter) != Family::global) || id == "threshold")
      continue;
    for (const Depth depth : depths) {
      const StepResult flat =
          evaluate_step_texts(get_backend(), convert_to_multi_channel_image({Plane({9, 9}, 7)}, depth), {id});
      EXPECT_EQ(flat.mask.get_pixel_count(), 0U) << id;
      EXPECT_TRUE(flat.note.contains("same value")) << id;
      const StepResult empty = evaluate_step_texts(
          get_backend(), convert_to_multi_channel_image({Plane({9, 9}, invalid)}, depth), {id, "invert-mask"});
      EXPECT_EQ(empty.mask.get_label_map().count, 0U) << id;
      EXPECT_TRUE(empty.note.contains("no valid pixel")) << id;
    }
  }
}

LIMEN_ON_BOTH_BACKENDS(Properties);

}  // namespace
}  // namespace limen::test
