#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/pixel_ops.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {

inline constexpr Param median_radius_param{"radius", 1, max_median_radius, "Half the window's width, in pixels",
                                           Scale::logarithmic};

struct Median : GrayFilter<Median> {
  static constexpr StepInfo info{"median", "Median", "Removes specks and hot pixels, and keeps edges",
                                 "The middle value of the window; the lower middle one if invalid pixels leave two.",
                                 "despeckle, denoise, remove outliers, salt and pepper, medianBlur"};
  static constexpr int offset_factor = 1;

  int radius = 1;

  static constexpr void describe_parameters(auto& self, auto&& field) { field(self.radius, median_radius_param); }

  AnyImage apply_filter(const GrayImage& gray) const {
    const AnyImage medians =
        gray.get_backend().get_window_ops().apply_median_filter(gray.get_image(), gray.get_valid_mask(), radius);
    // Set invalid pixels to 0, because an exported integer image includes their values.
    return gray.get_valid_mask()
               ? gray.get_backend().get_pixel_ops().replace_outside_mask(medians, gray.get_valid_mask(), 0)
               : medians;
  }
};

}  // namespace limen
