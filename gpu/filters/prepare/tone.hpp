#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen {

struct Invert : GrayFilter<Invert> {
  static constexpr StepInfo info{"invert", "Invert", "Turns dark into bright",
                                 "255 - value for 8 bits, 65535 - value for 16 bits, and -value for floats.",
                                 "negative"};
  static constexpr int offset_factor = -1;

  AnyImage apply_filter(const GrayImage& gray) const {
    return gray.get_backend().get_pixel_ops().apply_unary_op(gray.get_image(), InvertValue{});
  }
};

struct Gamma : GrayFilter<Gamma> {
  static constexpr StepInfo info{"gamma", "Gamma", "Lifts or lowers the middle tones",
                                 "low + (high - low) ((value - low) / (high - low))^gamma, over the histogram's range.",
                                 "curves, levels"};
  static constexpr int offset_factor = 1;

  float gamma = 0.5F;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.gamma, Param{"gamma", 0.05, 20, "Below 1 brightens, above 1 darkens", Scale::logarithmic});
  }

  AnyImage apply_filter(const GrayImage& gray) const {
    const auto [low, high] = gray.get_histogram_range();
    if (low >= high) return gray.get_image();
    const PowerCurve curve{float(low), float(high - low), gamma};
    return gray.get_backend().get_pixel_ops().apply_unary_op(gray.get_image(), curve);
  }
};

}  // namespace limen
