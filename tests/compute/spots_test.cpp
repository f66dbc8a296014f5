#include <gmock/gmock.h>

#include <random>
#include <set>

#include "gpu/core/error.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

class SpotDetection : public BackendTest {
 protected:
  static constexpr Size size{200, 160};
  /// The second and third are 7 pixels apart, on either side of a mask word's boundary.
  static constexpr std::array<std::pair<int, int>, 5> centres{{{20, 20}, {60, 50}, {67, 50}, {150, 120}, {0, 100}}};

  /// Gaussian spots of height 1 that match the default diameter.
  static double compute_spot_sum(int x, int y) {
    double sum = 0;
    for (const auto& [centre_x, centre_y] : centres)
      sum += std::exp(-std::pow(std::hypot(x - centre_x, y - centre_y), 2) / 9);
    return sum;
  }

  /// `compute_value` takes x, y and a sample of the standard normal distribution.
  static Plane draw_plane(auto&& compute_value) {
    std::mt19937 random(3);
    std::normal_distribution<double> normal;
    return generate_grid<double>(size, [&](int x, int y) { return compute_value(x, y, normal(random)); });
  }

  static StepResult detect_spots(const Plane& plane, Depth depth = Depth::f32, const std::string& step = "spots") {
    return evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, depth), {step});
  }

  static void expect_one_object_per_centre(const StepResult& result) {
    const LabelGrid labels = convert_to_label_grid(result.mask.make_label_image());
    std::set<uint32_t> centre_labels;
    for (const auto& [x, y] : centres) centre_labels.insert(labels(x, y));
    EXPECT_THAT(centre_labels, testing::ElementsAre(1, 2, 3, 4, 5));
    EXPECT_EQ(result.mask.get_label_map().count, centres.size());
  }
};

TEST_P(SpotDetection, DefaultsFindDimAndBrightSpotsAndEstimateTheNoise) {
  for (const auto& [depth, noise] : {std::pair(Depth::u8, 2.0), {Depth::u16, 300}, {Depth::f32, 1e-4}}) {
    for (const double height : {8, 60}) {
      const Plane plane = draw_plane([&](int x, int y, double sample) {
        return noise * (20 + x / 20.0 + height * compute_spot_sum(x, y) + sample);
      });
      const StepResult result = detect_spots(plane, depth);
      expect_one_object_per_centre(result);
      ASSERT_EQ(result.estimates.size(), 1U);
      EXPECT_NEAR(std::stod(result.estimates[0].value), noise, 0.15 * noise);
    }
  }
}

TEST_P(SpotDetection, NoiseFreeDarkSpotsHaveTheirWidthAtHalfHeight) {
  const Plane plane = draw_plane([](int x, int y, double) { return 1000 - 500 * compute_spot_sum(x, y); });
  const StepResult result = detect_spots(plane, Depth::f32, "spots foreground=dark");
  expect_one_object_per_centre(result);
  const LabelGrid labels = convert_to_label_grid(result.mask.make_label_image());
  // 21 pixel centres lie within the half-height radius of 2.5 pixels.
  EXPECT_EQ(std::ranges::count(labels.cells, labels(20, 20)), 21);
}

TEST_P(SpotDetection, TouchingSpotsAreSeparateObjects) {
  const Plane plane = draw_plane([](int x, int y, double sample) { return 100 * compute_spot_sum(x, y) + sample; });
  const StepResult result = detect_spots(plane, Depth::f32, "spots edge=0.1");
  expect_one_object_per_centre(result);
  EXPECT_EQ(Mask(result.mask.get_bits()).get_label_map().count, centres.size() - 1);
}

TEST_P(SpotDetection, PhotonNoiseEdgesAndHotPixelsAreNoSpots) {
  Plane plane = draw_plane([](int x, int y, double sample) {
    const double photon_count = 10 + 400 / (1 + std::exp(std::hypot(x - 100, y - 80) - 40));
    return 100 + photon_count + std::sqrt(photon_count) * sample;
  });
  plane(20, 20) = 60000;
  const StepResult result = detect_spots(plane, Depth::u16);
  EXPECT_EQ(result.mask.get_label_map().count, 0U);
  EXPECT_THAT(result.note, testing::HasSubstr("no spot stands out"));
}

TEST_P(SpotDetection, InvalidPixelsCreateAndHideNoSpots) {
  const Plane plane = draw_plane([](int x, int y, double sample) {
    const bool is_invalid = (x > 100 && x < 130 && y < 90) || (x == 22 && y == 21) || (x % 37 == 5 && y % 29 == 3);
    return is_invalid ? invalid : 3000 + 300 * compute_spot_sum(x, y) + 10 * sample;
  });
  for (const Depth depth : {Depth::u16, Depth::f32}) {
    const StepResult result = detect_spots(plane, depth);
    expect_one_object_per_centre(result);
    EXPECT_FALSE(result.mask.get_bits().fetch_bit(22, 21));
  }
}

TEST_P(SpotDetection, DiameterConvertsItsUnit) {
  const Plane plane = draw_plane([](int x, int y, double sample) { return 50 * compute_spot_sum(x, y) + sample; });
  const auto detect_with_scale = [&](const std::string& step) {
    const EvaluationRequest request{.image = make_memory_image(convert_to_multi_channel_image({plane}, Depth::f32)),
                                    .recipe = parse_steps({step}),
                                    .pixel_size = PixelSize{0.125, 0.125, "µm"}};
    return convert_to_bit_grid(evaluate_first_layer(get_backend(), request).back().mask.get_bits());
  };
  EXPECT_TRUE(detect_with_scale("spots diameter=750nm") == convert_to_bit_grid(detect_spots(plane).mask.get_bits()));
  EXPECT_THAT([&] { detect_with_scale("spots diameter=50um"); },
              testing::ThrowsMessage<StepError>(testing::HasSubstr("diameter=50um is 400 pixels")));
}

LIMEN_ON_BOTH_BACKENDS(SpotDetection);

}  // namespace
}  // namespace limen::test
