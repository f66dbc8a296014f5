#include <gmock/gmock.h>

#include <random>

#include "app/recipe_io/presets.hpp"
#include "gpu/eval/layer_table.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

using StainPresets = BackendTest;

Plane draw_noisy_plane(Size size, double noise_deviation, unsigned seed, auto&& compute_value) {
  std::mt19937 random(seed);
  std::normal_distribution<double> noise(0, noise_deviation);
  return generate_grid<double>(size, [&](int x, int y) { return std::round(compute_value(x, y) + noise(random)); });
}

TEST_P(StainPresets, DabSelectsTheStainedFractionFromNoneToAll) {
  constexpr Size size{100, 60};
  constexpr std::array haematoxylin_transmittances{0.45, 0.45, 0.75};
  constexpr std::array dab_transmittances{0.7, 0.48, 0.35};
  for (const int stained_width : {0, 30, size.width}) {
    std::vector<Plane> channels;
    channels.reserve(3);
    for (unsigned channel = 0; channel < 3; ++channel) {
      channels.push_back(draw_noisy_plane(size, 1.5, channel, [&](int x, int y) {
        return 235 * (y % 20 < 8 ? haematoxylin_transmittances[channel] : 1) *
               (x < stained_width ? dab_transmittances[channel] : 1);
      }));
    }
    const StepResult result = run_steps(get_backend(), convert_to_multi_channel_image(channels, Depth::u8),
                                        find_preset("dab")->recipe.layers.front().steps);
    EXPECT_EQ(result.mask.get_pixel_count(), uint64_t(stained_width * size.height));
  }
}

TEST_P(StainPresets, FociAreCountedInEachNucleus) {
  // Nucleus n, from 0, has n foci. One more spot lies outside the nuclei.
  constexpr Size size{400, 160};
  const auto is_in_nucleus = [](int x, int y) { return std::hypot(x % 100 - 50, y - 80) < 30; };
  const auto compute_focus_height = [](int x, int y) {
    double height = std::exp(-std::pow(std::hypot(x - 200, y - 20), 2) / 9);
    for (int index = 0; index < x / 100; ++index)
      height += std::exp(-std::pow(std::hypot(x % 100 - 40 - 10 * index, y - 80), 2) / 9);
    return height;
  };
  const std::vector<Plane> channels{
      draw_noisy_plane(size, 10, 1, [&](int x, int y) { return 300 + 1000 * is_in_nucleus(x, y); }),
      draw_noisy_plane(size, 10, 2, [&](int x, int y) {
        return 300 + 150 * is_in_nucleus(x, y) + 200 * compute_focus_height(x, y);
      })};
  const Evaluation evaluation =
      Evaluator(make_fixed_backend_settings(get_backend()))
          .evaluate_plane(
              {make_memory_image(convert_to_multi_channel_image(channels, Depth::u16)), find_preset("foci")->recipe});
  const std::vector<MeasurementColumn> columns = measure_layer(evaluation, 0, {});
  ASSERT_EQ(columns.back().name, "foci_count");
  EXPECT_THAT(columns.back().values, testing::UnorderedElementsAre(0, 1, 2, 3));
}

TEST(PresetMismatch, NamesWhatTheImageLacks) {
  EXPECT_THAT(describe_preset_mismatch(*find_preset("dab"), false, 3), testing::HasSubstr("a colour image"));
  EXPECT_THAT(describe_preset_mismatch(*find_preset("foci"), false, 1), testing::HasSubstr("2 channels"));
  EXPECT_EQ(describe_preset_mismatch(*find_preset("foci"), false, 2), "");
}

LIMEN_ON_BOTH_BACKENDS(StainPresets);

}  // namespace
}  // namespace limen::test
