#include "gpu/analysis/measurements.hpp"
#include "gpu/ops/operators.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

/// Two overlapping bright disks in the bottom-right corner of a dark square.
MultiChannelImage draw_corner_disks(Backend& backend, int side) {
  PixelOps& pixels = backend.get_pixel_ops();
  const auto rasterise_disk = [&](double edge_distance) {
    return pixels.rasterise_outline({side, side}, InscribedEllipse{side - edge_distance, side - 150.0, 41, 41});
  };
  const BitMask disks = rasterise_disk(150) | rasterise_disk(186);
  return {{pixels.replace_outside_mask(Image<uint8_t>::make_zeros(backend, {side, side}), ~disks, 200)}, false, {}};
}

TEST(HugeImages, MatchSmallImageAboveTwoToThe31PixelsOnCuda) {
  Backend* cuda = get_cuda_status().backend;
  if (!cuda || cuda->get_capacity() < size_t{64} << 30) GTEST_SKIP() << "Requires a CUDA device with 64 GB of memory.";
  constexpr int huge_side = 47001;
  constexpr int small_side = 401;
  const std::vector<std::vector<std::string>> recipes{
      {"gaussian", "median", "top-hat radius=40", "threshold low=100", "open", "fill-holes", "watershed"},
      {"median radius=5", "gradient", "hysteresis low=5 high=30", "close", "remove-debris"},
      {"auto", "split", "clear-border"},
      {"invert", "sauvola radius=30 foreground=dark"},
      {"blobs diameter=40"}};
  for (const std::vector<std::string>& steps : recipes) {
    const auto measure_at_size = [&](int side) {
      const StepResult result = evaluate_step_texts(*cuda, draw_corner_disks(*cuda, side), steps);
      EXPECT_EQ(result.mask.make_label_image().fetch_pixel(side - 112, side - 130) != 0,
                result.mask.get_bits().fetch_bit(side - 112, side - 130));
      return measure_objects(result, std::array{Measure::area, Measure::centroid_y, Measure::mean});
    };
    const std::vector<MeasurementColumn> expected = measure_at_size(small_side);
    const std::vector<MeasurementColumn> actual = measure_at_size(huge_side);
    ASSERT_FALSE(expected[0].values.empty()) << steps[0];
    ASSERT_EQ(actual[0].values, expected[0].values) << steps[0];
    EXPECT_NEAR(actual[1].values[0], expected[1].values[0] + huge_side - small_side, 1e-6) << steps[0];
    EXPECT_EQ(actual[2].values, expected[2].values) << steps[0];
  }
}

}  // namespace
}  // namespace limen::test
