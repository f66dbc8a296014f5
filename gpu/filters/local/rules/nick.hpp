#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

/// Khurshid, Siddiqi, Faure and Vincent (2009): lowers Niblack's level on bright, empty paper.
struct Nick : WindowRule<Nick> {
  static constexpr StepInfo info{
      "nick", "NICK", "Faded text on bright paper",
      "level = m + k sqrt(s² + m² - m² / n), with the mean m and deviation s of the window's n "
      "pixels."};

  float k = -0.2F;
  float black_level = 0;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius, radius_param);
    field(self.k, Param{"k", -1, 1, "Nearer to 0 keeps more faint ink"}.copy_with_role(Role::primary));
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& gray) { black_level = get_black_level(gray); }

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const {
    const float m = window.mean - black_level;
    return window.mean +
           k * std::sqrt(window.deviation * window.deviation + m * m * (1 - 1 / float(max_value(window.count, 1))));
  }
};

}  // namespace limen
