// Padding, surroundings and a few outlier pixels must not affect the threshold.

#include <gmock/gmock.h>

#include <random>

#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

constexpr Size field_size{200, 160};

/// Discs of radius 9 on a grid, which cover 16% of the plane.
bool is_in_disc(int x, int y) { return std::hypot(x % 40 - 20, y % 40 - 20) <= 9; }

Plane draw_noisy_plane(Size size, double deviation, auto&& get_value) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, deviation);
  return generate_grid<double>(size, [&](int x, int y) { return std::round(get_value(x, y) + noise(random)); });
}

Plane draw_field() {
  return draw_noisy_plane(field_size, 3, [](int x, int y) { return is_in_disc(x, y) ? 90 : 50; });
}

/// `plane` at (left, top) in an image of `size`, with `get_padding` around it.
Plane embed_plane(const Plane& plane, Size size, int left, int top, auto&& get_padding) {
  return generate_grid<double>(size, [&](int x, int y) {
    return plane.size.contains_point(x - left, y - top) ? plane(x - left, y - top) : double(get_padding(x, y));
  });
}

double get_foreground_fraction(const StepResult& step_result) {
  return double(step_result.mask.get_pixel_count()) / double(step_result.gray.get_valid_pixel_count());
}

class Sample : public BackendTest {
 protected:
  static StepResult run_steps(const Plane& plane, const std::vector<std::string>& steps, Depth depth = Depth::u8) {
    return evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, depth), steps);
  }
};

TEST_P(Sample, HotPixelsDoNotAffectAutomaticLevels) {
  for (const Depth depth : depths) {
    const Plane clean = draw_field();
    Plane corrupted = clean;
    for (int i = 0; i < 20; ++i) corrupted(3 + 9 * i, 1) = depth == Depth::u8 ? 255 - i : 60000 - 2000 * i;
    for (const char* step :
         {"auto", "auto method=triangle", "auto method=yen", "auto method=moments", "multi-otsu", "hysteresis"}) {
      EXPECT_NEAR(run_steps(corrupted, {step}, depth).threshold_bounds->threshold,
                  run_steps(clean, {step}, depth).threshold_bounds->threshold, 1)
          << step;
    }
  }
}

TEST_P(Sample, HotColumnAndBlurredHotPixelsDoNotAffectLevel) {
  const Plane clean = draw_field();
  Plane column = clean;
  for (int y = 0; y < field_size.height; ++y) column(81, y) = 65535;
  Plane hot_pixels = clean;
  for (int i = 0; i < 10; ++i) hot_pixels(1 + 20 * i, 41) = 65535;
  for (const std::vector<std::string>& steps :
       std::vector<std::vector<std::string>>{{"auto"}, {"gaussian sigma=2", "auto"}}) {
    const double expected = run_steps(clean, steps, Depth::u16).threshold_bounds->threshold;
    EXPECT_NEAR(run_steps(column, steps, Depth::u16).threshold_bounds->threshold, expected, 1) << steps[0];
    EXPECT_NEAR(run_steps(hot_pixels, steps, Depth::u16).threshold_bounds->threshold, expected, 1) << steps[0];
  }
}

TEST_P(Sample, BlobsIgnoresHotPixels) {
  for (const Plane& clean : {draw_field(), draw_noisy_plane(field_size, 8, [](int, int) { return 100; })}) {
    Plane corrupted = clean;
    corrupted(41, 41) = corrupted(100, 60) = 65535;
    const StepResult expected = run_steps(clean, {"blobs"}, Depth::u16);
    const StepResult actual = run_steps(corrupted, {"blobs"}, Depth::u16);
    EXPECT_EQ(actual.mask.get_label_map().count, expected.mask.get_label_map().count);
    EXPECT_NEAR(get_foreground_fraction(actual), get_foreground_fraction(expected), 0.001);
  }
}

TEST_P(Sample, PureNoiseYieldsEmptyMask) {
  const Plane noise = draw_noisy_plane(field_size, 8, [](int, int) { return 100; });
  for (const char* step : {"auto", "auto foreground=dark", "multi-otsu", "hysteresis"}) {
    const StepResult step_result = run_steps(noise, {"gaussian sigma=1", step});
    EXPECT_EQ(step_result.mask.get_pixel_count(), 0U) << step;
    EXPECT_THAT(step_result.note, testing::HasSubstr("only noise")) << step;
  }
  EXPECT_NEAR(get_foreground_fraction(run_steps(noise, {"auto exclude=none"})), 0.5, 0.05);
  const Plane faint = draw_noisy_plane(field_size, 8, [](int x, int y) { return is_in_disc(x, y) ? 112 : 100; });
  EXPECT_NEAR(get_foreground_fraction(run_steps(faint, {"gaussian sigma=2", "auto"})), 0.16, 0.02);
}

TEST_P(Sample, HysteresisBoundsExcludeBackgroundNoise) {
  const Plane plane = draw_noisy_plane(field_size, 5, [](int x, int y) { return is_in_disc(x, y) ? 190 : 50; });
  EXPECT_NEAR(get_foreground_fraction(run_steps(plane, {"hysteresis"})), 0.158, 0.002);
  EXPECT_NEAR(get_foreground_fraction(run_steps(plane, {"invert", "hysteresis foreground=dark"})), 0.158, 0.002);
}

TEST_P(Sample, SparseBrightPixelsOnNoiseAreSelected) {
  const Plane beads =
      draw_noisy_plane(field_size, 3, [](int x, int y) { return x / 3 == 20 && y / 3 == 20 ? 5000 : 100; });
  EXPECT_EQ(run_steps(beads, {"auto"}, Depth::u16).mask.get_pixel_count(), 9U);
  const Plane clipped =
      generate_grid<double>(field_size, [&](int x, int y) { return std::max(beads(x, y) - 100, 0.0); });
  EXPECT_EQ(run_steps(clipped, {"auto"}, Depth::u16).mask.get_pixel_count(), 9U);
}

TEST_P(Sample, HotPixelDoesNotAffectLevelOfOverlappingClasses) {
  Plane plane = draw_noisy_plane(field_size, 10, [](int x, int) { return x < 60 ? 140 : 100; });
  plane(100, 80) = 65535;
  EXPECT_NEAR(run_steps(plane, {"auto"}, Depth::u16).threshold_bounds->threshold, 120, 3);
  EXPECT_EQ(run_steps(plane, {"auto exclude=none"}, Depth::u16).mask.get_pixel_count(), 1U);
}

TEST_P(Sample, FramesPaddingAndDataBarsDoNotAffectResult) {
  const Plane field = draw_field();
  const auto get_bar = [](int x, int y) { return y == 163 || (y > 170 && y < 182 && x % 7 < 2) ? 255 : 0; };
  const std::vector<Plane> padded_planes{
      embed_plane(field, {204, 164}, 2, 2, [](int, int) { return 255; }),
      embed_plane(field, {300, 230}, 0, 0, [](int, int) { return 0; }), embed_plane(field, {200, 190}, 0, 0, get_bar),
      embed_plane(embed_plane(field, {200, 190}, 0, 0, get_bar), {206, 196}, 3, 3, [](int, int) { return 200; })};
  for (const std::vector<std::string>& steps :
       std::vector<std::vector<std::string>>{{"auto"}, {"median", "auto foreground=dark"}, {"blobs"}}) {
    const StepResult expected = run_steps(field, steps);
    for (size_t i = 0; i < padded_planes.size(); ++i) {
      SCOPED_TRACE(testing::Message() << steps.back() << ", scene " << i);
      const StepResult actual = run_steps(padded_planes[i], steps);
      EXPECT_EQ(actual.gray.get_valid_pixel_count(), field_size.get_area());
      EXPECT_NEAR(get_foreground_fraction(actual), get_foreground_fraction(expected), 0.004);
      EXPECT_THAT(format_estimates(actual.estimates), testing::HasSubstr("padding: "));
    }
  }
  Plane inset = padded_planes[2];
  for (int x = 0; x < field_size.width; ++x) inset(x, 189) = field(x, 0);
  EXPECT_EQ(run_steps(inset, {"auto"}).gray.get_valid_pixel_count(), field_size.get_area());
  Plane touching = padded_planes[2];
  for (int x = 80; x < 130; ++x) touching(x, 160) = touching(x, 161) = touching(x, 162) = 255;
  EXPECT_EQ(run_steps(touching, {"auto"}).gray.get_valid_pixel_count(), field_size.get_area())
      << "a scale bar at the bar's edge";
  std::mt19937 random(2);
  const Plane compressed = embed_plane(field, {200, 190}, 0, 0, [&](int x, int) {
    return x % 9 < 2 ? 255 - random() % 20 : random() % 3 == 0 ? random() % 9 : 0;
  });
  EXPECT_EQ(run_steps(compressed, {"auto"}).gray.get_valid_pixel_count(), field_size.get_area())
      << "no line is constant";
  EXPECT_EQ(run_steps(padded_planes[1], {"auto exclude=none"}).gray.get_valid_pixel_count(), 300U * 230);
}

TEST_P(Sample, CornersOfACircleARotationOrAMosaicAreExcluded) {
  const Plane field = draw_noisy_plane({200, 200}, 3, [](int x, int y) { return is_in_disc(x, y) ? 190 : 150; });
  const auto is_in_circle = [](double x, double y) { return std::hypot(x, y) < 99; };
  const auto is_in_rotation = [](double x, double y) {
    return std::abs(0.96 * x + 0.28 * y) < 100 && std::abs(0.96 * y - 0.28 * x) < 100;
  };
  const auto is_in_small_circle = [](double x, double y) { return std::hypot(x - 10, y + 8) < 80; };
  const auto is_in_cropped_circle = [](double x, double y) { return std::hypot(x - 60, y - 60) < 180; };
  const auto is_in_mosaic = [](double x, double y) { return x < 20 || y < 20; };
  for (const auto is_inside :
       {+is_in_circle, +is_in_rotation, +is_in_small_circle, +is_in_cropped_circle, +is_in_mosaic}) {
    const Plane padded = generate_grid<double>(
        field.size, [&](int x, int y) { return is_inside(x - 99.5, y - 99.5) ? field(x, y) : 0; });
    const StepResult step_result = run_steps(padded, {"auto"});
    EXPECT_NEAR(step_result.threshold_bounds->threshold, 170, 12);
    EXPECT_NEAR(get_foreground_fraction(step_result), 0.16, 0.015);
  }
}

TEST_P(Sample, PaddingWithCompressionRingingIsExcluded) {
  const Plane field = draw_noisy_plane({200, 200}, 3, [](int x, int y) { return is_in_disc(x, y) ? 190 : 150; });
  // Signed distances from the edge of a frame and of a circle; positive outside.
  const auto get_frame_distance = [](double x, double y) { return std::max(std::abs(x), std::abs(y)) - 80; };
  const auto get_circle_distance = [](double x, double y) { return std::hypot(x, y) - 95; };
  for (const auto get_distance : {+get_frame_distance, +get_circle_distance}) {
    std::mt19937 random(2);
    const Plane padded = generate_grid<double>(field.size, [&](int x, int y) {
      const double distance = get_distance(x - 99.5, y - 99.5);
      return distance < 0 ? field(x, y) : distance < 7 ? double(random() % 3 * (random() % 12)) : 0;
    });
    EXPECT_NEAR(run_steps(padded, {"auto"}).threshold_bounds->threshold, 170, 12);
  }
}

TEST_P(Sample, ConstantBackgroundIsNotPadding) {
  const Plane noise = draw_noisy_plane(field_size, 5, [](int, int) { return 150; });
  const auto is_in_rectangle = [](int x, int y) { return x > 20 && x < 180 && y > 20 && y < 140; };
  const auto is_in_ellipse = [](int x, int y) { return std::hypot(x - 90, 1.2 * (y - 85)) < 70; };
  for (const auto is_object : {&is_in_disc, +is_in_rectangle, +is_in_ellipse}) {
    const Plane plane =
        generate_grid<double>(field_size, [&](int x, int y) { return is_object(x, y) ? noise(x, y) : 0; });
    const StepResult step_result = run_steps(plane, {"auto"});
    EXPECT_EQ(step_result.gray.get_valid_pixel_count(), field_size.get_area());
    EXPECT_EQ(step_result.mask.get_pixel_count(), field_size.get_area() - std::ranges::count(plane.cells, 0));
  }
}

TEST_P(Sample, PoresAreFoundAtEveryPorosity) {
  for (const double radius : {0.0, 1.5, 3.0, 9.0, 16.0, 22.0}) {
    const auto is_pore = [=](int x, int y) { return std::hypot(x % 40 - 20, y % 40 - 20) < radius; };
    const Plane section = draw_noisy_plane(field_size, 6, [&](int x, int y) { return is_pore(x, y) ? 50 : 170; });
    const auto pore_count = std::ranges::count(generate_grid<uint8_t>(field_size, is_pore).cells, 1);
    EXPECT_EQ(run_steps(section, {"pores"}).mask.get_pixel_count(), uint64_t(pore_count)) << "radius " << radius;
  }
}

TEST_P(Sample, PoresIgnoresBrightInclusions) {
  const auto is_mineral = [](int x, int y) { return x < 12 && y < 150; };
  for (const bool has_pores : {true, false}) {
    const Plane section = draw_noisy_plane(field_size, 20, [&](int x, int y) {
      return is_mineral(x, y) ? 20000 : has_pores && is_in_disc(x, y) ? 1000 : 1400;
    });
    const StepResult step_result = run_steps(section, {"pores"}, Depth::u16);
    EXPECT_NEAR(get_foreground_fraction(step_result), has_pores ? 0.157 : 0, 0.003);
    EXPECT_EQ(step_result.note.empty(), has_pores);
  }
}

TEST_P(Sample, PoresExcludesAirAroundCore) {
  const Plane core = draw_noisy_plane(
      {300, 300}, 5, [](int x, int y) { return std::hypot(x - 140, y - 155) > 110 || is_in_disc(x, y) ? 40 : 150; });
  const StepResult step_result = run_steps(core, {"pores"});
  EXPECT_NEAR(get_foreground_fraction(step_result), 0.16, 0.015);
  EXPECT_THAT(format_estimates(step_result.estimates), testing::HasSubstr("surroundings: "));
  EXPECT_GT(get_foreground_fraction(run_steps(core, {"pores exclude=none"})), 0.6);
}

TEST_P(Sample, PoresExcludesResinAndSampleHolder) {
  const auto is_in_section = [](int, int y) { return y >= 80; };
  const auto is_in_core_or_tube = [](int x, int y) {
    const double radius = std::hypot(x - 160, y - 160);
    return radius < 110 || (radius > 135 && radius < 143);
  };
  for (const auto is_solid : {+is_in_section, +is_in_core_or_tube}) {
    const Plane plane =
        draw_noisy_plane({320, 320}, 5, [&](int x, int y) { return is_solid(x, y) && !is_in_disc(x, y) ? 150 : 40; });
    EXPECT_NEAR(get_foreground_fraction(run_steps(plane, {"pores"})), 0.16, 0.02);
  }
}

TEST_P(Sample, PoresIgnoresUnevenIlluminationAndSecondSolidPhase) {
  const Plane ramp = draw_noisy_plane(field_size, 3, [](int x, int) { return 150 + 0.15 * x; });
  EXPECT_EQ(run_steps(ramp, {"pores"}).mask.get_pixel_count(), 0U);
  const auto is_pore = [](int x, int y) { return std::hypot(x % 40 - 20, y % 40 - 20) < 5; };
  const Plane phases = draw_noisy_plane(field_size, 5, [&](int x, int y) {
    return is_pore(x, y) ? 20 : (x + y) % 50 < 30 ? 200 : 130;
  });
  EXPECT_NEAR(get_foreground_fraction(run_steps(phases, {"pores"})), 0.043, 0.003);
}

LIMEN_ON_BOTH_BACKENDS(Sample);

}  // namespace
}  // namespace limen::test
