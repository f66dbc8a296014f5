// Tests results in file units: sizes, pixel aspect ratio and intensities.

#include <gmock/gmock.h>

#include "gpu/analysis/measurements.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/window_ops.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Three squares of 4, 16 and 64 pixels.
bool is_in_square(int x, int y) {
  const int side = 2 << (x / 10);
  return x % 10 < side && y < side;
}

class Units : public BackendTest {
 protected:
  static StepResult run_input(EvaluationRequest request, const Steps& steps) {
    request.recipe = steps;
    return evaluate_first_layer(get_backend(), request).back();
  }

  static uint32_t count_squares(const Step& limit, const PixelSize& pixel_size,
                                const std::optional<PixelSize>& print_size = {}) {
    const std::vector planes{
        convert_to_multi_channel_image({generate_grid<double>({30, 10}, is_in_square)}, Depth::u8)};
    const auto image =
        std::make_shared<MemoryImage>(planes, 1, ImageScale{pixel_size, print_size.value_or(pixel_size)});
    return run_input({image}, {parse_step("threshold low=1"), limit}).mask.get_label_map().count;
  }
};

TEST_P(Units, LimitSelectsSameObjectsInEveryUnit) {
  for (const PixelSize& pixel_size : {PixelSize{0.3, 0.3, "µm"}, {300, 300, "nm"}, {0.0003, 0.0003, "mm"}}) {
    for (const char* limit :
         {"keep min=1.44um2", "keep min=1.44 µm²", "keep min=1440000nm^2", "keep min=16px", "drop max=0.36um2",
          "keep measure=box_width min=1200nm max=8px", "remove-small min_area=1.44um2", "remove-small min_area=16"}) {
      EXPECT_EQ(count_squares(parse_step(limit), pixel_size), 2U) << limit << " on " << pixel_size.unit;
    }
  }
}

TEST_P(Units, UnconvertibleLimitThrows) {
  EXPECT_EQ(count_squares(parse_step("keep min=16"), {}), 2U);
  EXPECT_THAT([] { count_squares(parse_step("keep min=16"), {2, 2, "µm"}); },
              ThrowsMessage<StepError>(HasSubstr("write 16um2 or 16px")));
  EXPECT_THAT([] { count_squares(parse_step("keep min=16um2"), {}); },
              ThrowsMessage<StepError>(HasSubstr("needs a pixel size")));
  EXPECT_THAT([] { count_squares(parse_step("keep min=16um"), {}); },
              ThrowsMessage<RecipeError>(HasSubstr("use an area")));
  EXPECT_THAT([] { count_squares(parse_step("keep measure=solidity min=1px"), {}); },
              ThrowsMessage<RecipeError>(HasSubstr("bare number")));
  EXPECT_THAT([] { count_squares(parse_step("keep min=9um2 max=1px"), {1, 1, "µm"}); },
              ThrowsMessage<StepError>(HasSubstr("above max")));
  EXPECT_THROW(parse_step("remove-small min_area=3um"), RecipeError);
  EXPECT_THROW(parse_step("keep min=3furlongs"), RecipeError);
}

TEST_P(Units, StoredUnitlessLimitUsesNativeUnit) {
  const Step stored = add_native_units(parse_step("keep min=16"));
  EXPECT_TRUE(parse_step(format_step(stored)) == stored);
  EXPECT_EQ(count_squares(stored, {}), 2U);
  EXPECT_EQ(count_squares(stored, {2, 2, "µm"}), 3U);
  EXPECT_EQ(count_squares(stored, {}, PixelSize{0.5, 0.5, "mm"}), 1U);
  EXPECT_THAT(format_step(add_pixel_units(parse_step("keep min=16"))), HasSubstr("min=16px"));
  EXPECT_THAT(format_step(add_pixel_units(parse_step("keep measure=mean min=16"))), HasSubstr("min=16 "));
}

TEST_P(Units, IntensityLimitDefaultsToThresholdedChannel) {
  const Plane squares = generate_grid<double>({30, 10}, [](int x, int y) { return is_in_square(x, y) ? 200 : 0; });
  const EvaluationRequest input{
      .image = make_memory_image(convert_to_multi_channel_image({Plane({30, 10}, 5), squares}, Depth::u8)),
      .channel = 1};
  EXPECT_EQ(run_input(input, parse_steps({"auto", "keep measure=mean min=100"})).mask.get_label_map().count, 3U);
  EXPECT_EQ(run_input(input, parse_steps({"auto", "keep measure=mean min=100 channel=1"})).mask.get_label_map().count,
            0U);
}

TEST_P(Units, LargeIntegersAreThresholdedAndMeasuredInFileUnits) {
  MultiChannelImage image{convert_to_multi_channel_image(
      {generate_grid<double>({30, 10}, [](int x, int y) { return is_in_square(x, y) ? 10 + x / 10 : 0; })},
      Depth::f32)};
  image.value_offset = 1 << 30;
  const EvaluationRequest input{make_memory_image(image)};
  const StepResult step_result =
      run_input(input, parse_steps({"median", "threshold low=1073741835", "keep measure=maximum max=1073741835"}));
  EXPECT_EQ(step_result.get_threshold(), 1073741835);
  const std::vector<MeasurementColumn> columns =
      measure_objects(step_result, std::array{Measure::mean, Measure::sum, Measure::area});
  EXPECT_THAT(columns[0].values, testing::ElementsAre(1073741835));
  EXPECT_EQ(columns[1].values[0], 1073741835 * columns[2].values[0]);
  EXPECT_EQ(run_input(input, parse_steps({"auto"})).get_threshold(), 1 << 30);
  EXPECT_EQ(run_input(input, parse_steps({"top-hat radius=9", "threshold low=11"})).mask.get_label_map().count, 2U);
}

TEST_P(Units, DistancesUsePixelAspectRatio) {
  const Size size{83, 47};
  const BitGrid mask = generate_grid<uint8_t>(size, [](int x, int y) { return (x * 7919 + y * 104729) % 211 != 0; });
  for (const double aspect : {0.3, 1.7, 4.0}) {
    const Plane actual = convert_to_plane(get_backend().get_window_ops().compute_distance_transform(
        convert_to_bit_mask(mask).transfer_to_backend(get_backend()), aspect));
    for_each_pixel(size, [&](int x, int y) {
      double expected = HUGE_VAL;
      for_each_pixel(size, [&](int u, int v) {
        if (mask(u, v) == 0) expected = std::min(expected, std::hypot(u - x, aspect * (v - y)));
      });
      ASSERT_NEAR(actual(x, y), expected > 0 ? std::max(expected, 1.0) : 0, 1e-4) << x << ", " << y << " at " << aspect;
    });
  }
}

TEST_P(Units, TouchingDiscsSplitInEveryDirectionOnAnisotropicPixels) {
  for (const PixelSize& pixel_size : {PixelSize{0.5, 1, "µm"}, {1, 0.5, "µm"}}) {
    for (const auto& [dx, dy] : {std::pair(15.0, 0.0), {10.6, 10.6}, {0.0, 15.0}}) {
      const Plane pair = generate_grid<double>({200, 200}, [&](int column, int row) {
        const double x = (column - 99.5) * pixel_size.width;
        const double y = (row - 99.5) * pixel_size.height;
        return std::hypot(x - dx, y - dy) <= 20 || std::hypot(x + dx, y + dy) <= 20;
      });
      for (const char* step : {"watershed", "split brightness=0"}) {
        const StepResult step_result = run_steps(get_backend(), convert_to_multi_channel_image({pair}, Depth::u8),
                                                 parse_steps({"threshold low=1", step}), pixel_size);
        EXPECT_EQ(step_result.mask.get_label_map().count, 2U) << step << " along " << dx << ", " << dy;
      }
    }
  }
}

TEST_P(Units, HsvDarkestParameterIsIndependentOfBitDepth) {
  const auto count_selected = [](double scale, Depth depth) {
    const Plane red = generate_grid<double>({256, 2}, [&](int x, int) { return x * scale; });
    return evaluate_step_texts(get_backend(),
                               convert_to_multi_channel_image({red, Plane(red.size), Plane(red.size)}, depth),
                               {"hsv darkest=0.155"})
        .mask.get_pixel_count();
  };
  EXPECT_EQ(count_selected(1, Depth::u8), 2U * 216);
  EXPECT_EQ(count_selected(16, Depth::u16), 2U * 216);
  EXPECT_EQ(count_selected(257, Depth::u16), 2U * 216);
  EXPECT_EQ(count_selected(1.0 / 255, Depth::f32), 2U * 216);
}

TEST_P(Units, DefaultScopeUsesOneThresholdPerZStack) {
  // Two time points of two slices each. A per-plane threshold would select half of each slice.
  const auto read_plane = [](int plane) {
    return convert_to_multi_channel_image(
        {generate_grid<double>({10, 10}, [&](int x, int) { return plane / 2 * 100 + plane % 2 * 50 + x % 2; })},
        Depth::u8);
  };
  const auto stack =
      std::make_shared<MemoryImage>(std::vector{read_plane(0), read_plane(1), read_plane(2), read_plane(3)}, 2);
  const auto count_selected = [&](const char* step) {
    std::vector<uint64_t> counts(4);
    for (int plane = 0; plane < 4; ++plane) {
      counts[plane] = run_input({.image = stack, .plane = plane}, {parse_step(step)}).mask.get_pixel_count();
    }
    return counts;
  };
  EXPECT_THAT(count_selected("auto"), testing::ElementsAre(0, 100, 0, 100));
  EXPECT_THAT(count_selected("auto scope=plane"), testing::ElementsAre(50, 50, 50, 50));
  EXPECT_THAT(count_selected("auto scope=stack"), testing::ElementsAre(0, 0, 100, 100));
}

LIMEN_ON_BOTH_BACKENDS(Units);

}  // namespace
}  // namespace limen::test
