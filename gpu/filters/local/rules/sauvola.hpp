#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

/// Sauvola and Pietikäinen (2000): lowers the local mean where the window has little contrast.
struct Sauvola : WindowRule<Sauvola> {
  static constexpr StepInfo info{
      "sauvola", "Sauvola", "Text on unevenly lit or stained paper",
      "level = m (1 + k (s / range - 1)), with the window's mean m and deviation s. "
      "The automatic range is half the distance from the lowest value to the highest, hot pixels aside.",
      "adaptive threshold, binarize"};

  float k = 0.2F;
  std::optional<float> range;
  float black_level = 0;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.k, Param{"k", -1, 1, "Higher keeps less faint ink"}.copy_with_role(Role::primary));
    field(self.range,
          Param{"range", 1e-30, unbounded, "The deviation that counts as full contrast", Scale::intensity_difference});
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray) {
    black_level = get_black_level(gray);
    if (range) return;
    const auto [low, high] = gray.get_histogram().find_inlier_range();
    range = float((high - low) / 2);
  }

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const {
    return black_level + (window.mean - black_level) * (1 + k * (window.deviation * (1 / *range) - 1));
  }
};

}  // namespace limen
