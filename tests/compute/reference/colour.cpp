#include <algorithm>

#include "gpu/filters/colour/hsv_range.hpp"
#include "gpu/filters/colour/lab_range.hpp"
#include "gpu/filters/colour/rgb_range.hpp"
#include "tests/compute/reference/reference.hpp"

namespace limen::test {
namespace {

/// `compute_margin(r, g, b)` is a colour's signed distance inside the range; within `tolerance` of 0 the pixel is
/// ambiguous.
ReferenceOutput classify_by_margin(const ReferenceInput& input, double tolerance, auto&& compute_margin) {
  return {.mask = generate_grid<uint8_t>(input.get_size(), [&](int x, int y) -> int {
            if (std::isnan(input.gray(x, y))) return 0;
            const double signed_margin =
                compute_margin(input.channels[0](x, y), input.channels[1](x, y), input.channels[2](x, y));
            return std::abs(signed_margin) < tolerance ? ambiguous_pixel : signed_margin >= 0;
          })};
}

double compute_range_margin(double value, double low, double high) { return std::min(value - low, high - value); }

double compute_range_margin(double value, const ChannelBounds& bounds) {
  return value >= bounds.low.value_or(-HUGE_VALF) && value <= bounds.high.value_or(HUGE_VALF) ? HUGE_VAL : -HUGE_VAL;
}

}  // namespace

ReferenceOutput compute_reference(const RgbRange& filter, const ReferenceInput& input) {
  return classify_by_margin(input, 0, [&](double r, double g, double b) {
    return std::min({compute_range_margin(r, filter.red), compute_range_margin(g, filter.green),
                     compute_range_margin(b, filter.blue)});
  });
}

ReferenceOutput compute_reference(const HsvRange& filter, const ReferenceInput& input) {
  const double white = estimate_white(input.step_result.source);
  // OpenCV's fixed-point reciprocals are good to a sixth of a step.
  return classify_by_margin(input, input.depth == Depth::u8 ? 0.16 : 1e-3, [&](double r, double g, double b) {
    const double value = std::max({r, g, b});
    const double chroma = value - std::min({r, g, b});
    const double sixths = chroma == 0  ? 0
                          : value == r ? (g - b) / chroma
                          : value == g ? 2 + (b - r) / chroma
                                       : 4 + (r - g) / chroma;
    const double saturation = chroma == 0 ? 0 : value > 0 ? std::min(255 * chroma / value, 255.0) : 255;
    const double span = (filter.hue.high - filter.hue.low + 180) % 180;
    const double hue_distance = std::abs(std::remainder(30 * sixths - (filter.hue.low + span / 2), 180));
    return std::min({span == 179 ? HUGE_VAL : span / 2 + 0.5 - hue_distance,
                     compute_range_margin(saturation, filter.saturation.low - 0.5, filter.saturation.high + 0.5),
                     compute_range_margin(value, filter.value),
                     filter.min_value_fraction > 0 ? value - filter.min_value_fraction * white : HUGE_VAL});
  });
}

ReferenceOutput compute_reference(const LabRange& filter, const ReferenceInput& input) {
  const double white = filter.white.value_or(input.depth == Depth::u8 ? 255 : input.depth == Depth::u16 ? 65535 : 1);
  const auto linearize_srgb = [&](double value) {
    value = std::clamp(value / white, 0.0, 1.0);
    return value > 0.04045 ? std::pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
  };
  const auto apply_lab_transfer = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
  return classify_by_margin(input, 0.002, [&](double red, double green, double blue) {
    const double r = linearize_srgb(red);
    const double g = linearize_srgb(green);
    const double b = linearize_srgb(blue);
    const double x = apply_lab_transfer((0.412453 * r + 0.357580 * g + 0.180423 * b) / 0.950456);
    const double y = apply_lab_transfer(0.212671 * r + 0.715160 * g + 0.072169 * b);
    const double z = apply_lab_transfer((0.019334 * r + 0.119193 * g + 0.950227 * b) / 1.088754);
    return 0.005 + std::min({compute_range_margin(116 * y - 16, filter.lightness.low, filter.lightness.high),
                             compute_range_margin(500 * (x - y), filter.a.low, filter.a.high),
                             compute_range_margin(200 * (y - z), filter.b.low, filter.b.high)});
  });
}

}  // namespace limen::test
