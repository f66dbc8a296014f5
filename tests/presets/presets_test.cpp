#include "app/recipe_io/presets.hpp"

#include <random>

#include "gpu/analysis/image_statistics.hpp"
#include "tests/compute/support.hpp"

// Tests the presets on synthetic scenes with known ground truth, at several sizes and in both polarities.
namespace limen::test {
namespace {

using Presets = BackendTest;

StepResult run_preset(Backend& backend, std::string_view id, const MultiChannelImage& source_image) {
  return run_steps(backend, source_image, find_preset(id)->recipe.layers.front().steps);
}

MultiChannelImage render_noisy_image(Size size, double noise_deviation, Depth depth, auto&& compute_value) {
  std::mt19937 random(1);
  std::normal_distribution<double> distribution(0, noise_deviation);
  const double white = depth == Depth::u8 ? 255 : 65535;
  return convert_to_multi_channel_image(
      {generate_grid<double>(size,
                             [&](int x, int y) {
                               return std::clamp(std::round(compute_value(x, y) + distribution(random)), 0.0, white);
                             })},
      depth);
}

/// An antialiased edge: ramps from 1 inside to 0 outside over 1.5 pixels.
double compute_edge_coverage(double distance_inside) { return std::clamp(0.5 + distance_inside / 1.5, 0.0, 1.0); }

/// A 4 x 4 grid. Each cell of every second row contains two overlapping disks, and each column is brighter than the
/// previous one.
constexpr uint32_t disk_count = 24;

Size get_field_size(double radius) { return {int(28 * radius), int(24 * radius)}; }

double compute_disk_intensity(double radius, int x, int y) {
  const int column = int(x / (7 * radius));
  const int row = int(y / (6 * radius));
  const double offset_x = std::abs(x - (column + 0.5) * 7 * radius) - (row % 2) * 0.92 * radius;
  return compute_edge_coverage(radius - std::hypot(offset_x, y - (row + 0.5) * 6 * radius)) * (1 + 0.8 * column);
}

TEST_P(Presets, NucleiAreCountedAtAnySizeUnderUnevenIllumination) {
  for (const double radius : {5, 9, 16, 40}) {
    for (const double sign : {1, -1}) {
      const MultiChannelImage field = render_noisy_image(get_field_size(radius), 12, Depth::u16, [&](int x, int y) {
        return 3000 + sign * (300 * compute_disk_intensity(radius, x, y) + 15 * x / radius);
      });
      const StepResult result = run_preset(get_backend(), "nuclei", field);
      EXPECT_EQ(result.mask.get_label_map().count, disk_count) << radius << " " << sign;
      EXPECT_NEAR(double(result.mask.get_pixel_count()) / disk_count / (radius * radius), 3.14, 0.45)
          << radius << " " << sign;
      EXPECT_NEAR(ScaleSpaceEnergy(result.gray).estimate_radius(sign > 0 ? Foreground::bright : Foreground::dark),
                  radius, 0.3 * radius);
    }
  }
}

TEST_P(Presets, EmptyFieldHasNoNuclei) {
  for (const double noise_deviation : {0.2, 5.0, 200.0}) {
    const MultiChannelImage field = render_noisy_image({700, 500}, noise_deviation, Depth::u16, [&](int x, int y) {
      return 2000 - noise_deviation * std::pow(std::hypot(x - 300, y - 200) / 150, 2);
    });
    EXPECT_EQ(run_preset(get_backend(), "nuclei", field).mask.get_pixel_count(), 0) << noise_deviation;
  }
}

TEST_P(Presets, EmptyFieldWithCorrelatedNoiseHasNoNuclei) {
  const MultiChannelImage field = render_noisy_image({500, 400}, 40, Depth::u16, [](int, int) { return 2000; });
  const MultiChannelImage coarse{
      {evaluate_step_texts(get_backend(), field, {"gaussian sigma=1.5"}).gray.get_image()}, false, {}};
  const StepResult result = run_preset(get_backend(), "nuclei", coarse);
  EXPECT_EQ(result.mask.get_pixel_count(), 0);
  EXPECT_TRUE(result.note.contains("noise"));
}

TEST_P(Presets, NucleiCountToleratesNoiseOutliersAndInvalidPixels) {
  const auto count_objects = [](const MultiChannelImage& field) {
    return run_preset(get_backend(), "nuclei", field).mask.get_label_map().count;
  };
  const auto get_clean_value = [](int x, int y) { return 500 + 300 * compute_disk_intensity(16, x, y); };
  EXPECT_EQ(count_objects(render_noisy_image(get_field_size(16), 55, Depth::u16, get_clean_value)), disk_count);
  EXPECT_EQ(count_objects(render_noisy_image(
                get_field_size(16), 9, Depth::u16,
                [&](int x, int y) { return std::hypot(x - 112, y - 96) < 7 ? 60000 : get_clean_value(x, y); })),
            disk_count + 1);
  const Plane gaps = generate_grid<double>(
      get_field_size(16), [&](int x, int y) { return (x * 7 + y * 13) % 101 == 0 ? invalid : get_clean_value(x, y); });
  EXPECT_EQ(count_objects(convert_to_multi_channel_image({gaps}, Depth::f32)), disk_count);
}

TEST_P(Presets, ParticlesSupportsBothPolarities) {
  for (const double sign : {1, -1}) {
    const MultiChannelImage field = render_noisy_image(get_field_size(14), 6, Depth::u8, [&](int x, int y) {
      return 128 + sign * (120 * std::min(compute_disk_intensity(14, x, y), 1.0) - 60);
    });
    EXPECT_EQ(run_preset(get_backend(), "particles", field).mask.get_label_map().count, disk_count) << sign;
  }
}

TEST_P(Presets, PorosityEqualsDarkFraction) {
  const MultiChannelImage section =
      render_noisy_image({400, 300}, 20, Depth::u8, [](int x, int y) { return x % 40 < 20 && y % 30 < 18 ? 70 : 170; });
  EXPECT_NEAR(double(run_preset(get_backend(), "porosity", section).mask.get_pixel_count()) / (400 * 300), 0.3, 0.01);
}

TEST_P(Presets, ColourSelectsSaturatedPixels) {
  const auto make_channel = [](double inside) {
    return generate_grid<double>({90, 60}, [&](int x, int) { return x < 30 ? inside : 180; });
  };
  const StepResult result =
      run_preset(get_backend(), "colour",
                 convert_to_multi_channel_image({make_channel(200), make_channel(30), make_channel(40)}, Depth::u8));
  EXPECT_EQ(result.mask.get_pixel_count(), 30 * 60);
}

/// Rows of rings, like the letter o, with strokes `width` wide.
double compute_letter_coverage(double width, double x, double y) {
  const double centre_distance =
      std::hypot(std::fmod(x, 7 * width) - 3.5 * width, std::fmod(y, 12 * width) - 6 * width);
  return compute_edge_coverage(width / 2 - std::abs(centre_distance - 2 * width));
}

double compute_f_measure(const StepResult& result, auto&& is_ink) {
  const BitGrid actual = convert_to_bit_grid(result.mask.get_bits());
  double intersection_count = 0;
  double total_count = 0;
  for_each_pixel(actual.size, [&](int x, int y) {
    intersection_count += is_ink(x, y) && actual(x, y);
    total_count += int(is_ink(x, y)) + actual(x, y);
  });
  return 2 * intersection_count / total_count;
}

TEST_P(Presets, InkIsFoundUnderStainsAndShowThrough) {
  for (const double width : {4, 9, 24}) {
    for (const bool is_inverted : {false, true}) {
      const MultiChannelImage page =
          render_noisy_image({int(70 * width), int(48 * width)}, 3, Depth::u8, [&](int x, int y) {
            const double stain = 0.45 * std::exp(-std::pow(std::hypot(x / width - 25, y / width - 20) / 12, 2));
            const double value = 220 * (1 - stain) * (1 - 0.7 * compute_letter_coverage(width, x, y)) *
                                 (1 - 0.12 * compute_letter_coverage(width, x + 2 * width, y + 6 * width));
            return is_inverted ? 255 - value : value;
          });
      const StepResult result = run_preset(get_backend(), "document", page);
      EXPECT_GT(compute_f_measure(result, [&](int x, int y) { return compute_letter_coverage(width, x, y) > 0.5; }),
                0.9)
          << width << " " << is_inverted;
      EXPECT_EQ(result.mask.get_label_map().count, 40) << width << " " << is_inverted;
    }
  }
}

TEST_P(Presets, NoiseFreePageRetainsEveryLetter) {
  for (const bool is_binary : {false, true}) {
    const auto get_ink_coverage = [&](int x, int y) {
      return is_binary ? std::round(compute_letter_coverage(4, x, y)) : compute_letter_coverage(4, x, y);
    };
    const Plane page =
        generate_grid<double>({280, 192}, [&](int x, int y) { return std::round(255 - 235 * get_ink_coverage(x, y)); });
    EXPECT_EQ(run_preset(get_backend(), "document", convert_to_multi_channel_image({page}, Depth::u8))
                  .mask.get_label_map()
                  .count,
              40)
        << is_binary;
  }
}

TEST_P(Presets, ThickStrokesHaveNoHoles) {
  const auto get_ink_coverage = [](int x, int y) {
    return y < 288 ? compute_letter_coverage(24, x, y) * (x < 336) : compute_letter_coverage(4, x, y);
  };
  const MultiChannelImage page =
      render_noisy_image({840, 1008}, 3, Depth::u8, [&](int x, int y) { return 220 - 170 * get_ink_coverage(x, y); });
  const BitGrid actual = convert_to_bit_grid(run_preset(get_backend(), "document", page).mask.get_bits());
  int false_negatives = 0;
  for_each_pixel({336, 288}, [&](int x, int y) { false_negatives += get_ink_coverage(x, y) == 1 && !actual(x, y); });
  EXPECT_EQ(false_negatives, 0);
}

TEST_P(Presets, BlankPageYieldsEmptyMask) {
  for (const double noise_deviation : {0.2, 3.0, 15.0}) {
    const MultiChannelImage page = render_noisy_image(
        {900, 700}, noise_deviation, Depth::u8, [](int x, int y) { return 190 - 0.05 * x + 8 * std::sin(y / 70.0); });
    EXPECT_EQ(run_preset(get_backend(), "document", page).mask.get_pixel_count(), 0) << noise_deviation;
  }
}

LIMEN_ON_BOTH_BACKENDS(Presets);

}  // namespace
}  // namespace limen::test
