#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

/// Wolf and Jolion (2004): Sauvola's method, normalized by the image's contrast.
struct Wolf : WindowRule<Wolf> {
  static constexpr StepInfo info{
      "wolf", "Wolf", "Text of low contrast",
      "level = m - k (1 - s / S) (m - M), with the window's mean m and deviation s, the image's "
      "lowest value M and its highest deviation S."};

  float k = 0.5F;
  std::optional<float> contrast;
  float min_intensity = 0;
  float max_deviation = 1;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.k, Param{"k", -1, 1, "Higher keeps less faint ink"}.copy_with_role(Role::primary));
    field(self.contrast, deviation_floor_param);
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray);

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const {
    const float level = window.mean - k * (1 - window.deviation * (1 / max_deviation)) * (window.mean - min_intensity);
    return window.deviation < *contrast ? -float(unbounded) : level;
  }
};

}  // namespace limen
