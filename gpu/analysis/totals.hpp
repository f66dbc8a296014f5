#pragma once

#include "gpu/analysis/step_result.hpp"

namespace limen {

struct Totals {
  uint64_t valid_pixel_count = 0;
  uint64_t foreground_pixel_count = 0;
  uint64_t object_count = 0;

  double get_area_fraction() const {
    return valid_pixel_count > 0 ? double(foreground_pixel_count) / double(valid_pixel_count) : 0;
  }
};

/// `step_result` must have a mask.
inline Totals compute_totals(const StepResult& step_result) {
  return {step_result.gray.get_valid_pixel_count(), step_result.mask.get_pixel_count(),
          step_result.mask.get_label_map().count};
}

}  // namespace limen
