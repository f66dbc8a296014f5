#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

/// Niblack (1986), with a minimum contrast; without it, half of any blank area would be selected.
struct Niblack : WindowRule<Niblack> {
  static constexpr StepInfo info{
      "niblack", "Niblack", "Faint detail, at the price of some noise",
      "level = m + k s for bright objects and m - k s for dark ones, with the window's mean m "
      "and deviation s.",
      "adaptive threshold"};

  float k = 0.2F;
  std::optional<float> contrast;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.k, Param{"k", -3, 3, "Higher selects less"}.copy_with_role(Role::primary));
    field(self.contrast, deviation_floor_param);
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray) {
    if (!contrast) contrast = compute_noise_margin(gray, 2);
  }

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const {
    return window.mean + apply_polarity(window.deviation < *contrast ? float(unbounded) : k * window.deviation);
  }
};

}  // namespace limen
