#pragma once

#include "gpu/filters/local/local_threshold.hpp"

namespace limen {

/// Su, Lu and Tan (2010).
struct Su : WindowRule<Su> {
  static constexpr StepInfo info{"su", "Su", "Handwriting on degraded paper",
                                 "level = m + s / 2, with the mean m and deviation s of the window's stroke edges (see "
                                 "isauvola). A window with too few edges is paper."};

  std::optional<int> min_edge_count;

  constexpr Su() { radius = 8; }

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.radius,
          Param{"radius", 1, max_window_radius, "About the width of a stroke, in pixels", Scale::logarithmic}
              .copy_with_role(Role::primary));
    field(self.min_edge_count,
          Param{"edges", 1, 10000, "The fewest edge pixels around ink; auto is twice the window's width",
                Scale::logarithmic});
    field(self.foreground, foreground_param);
  }

  void adapt_to_image(const GrayImage& /*gray*/) {
    if (!min_edge_count) min_edge_count = 2 * (2 * radius + 1);
  }

  LIMEN_HOST_DEVICE float compute_level(WindowStats window) const {
    return window.count >= *min_edge_count ? window.mean + window.deviation / 2 : -float(unbounded);
  }

  BitMask select_foreground(const GrayImage& gray) const;
  AnyImage compute_surface(const GrayImage& gray) const;
};

}  // namespace limen
