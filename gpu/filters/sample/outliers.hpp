#pragma once

#include "gpu/analysis/step_result.hpp"

namespace limen {

/// The image from which an automatic level is computed: `step_result.gray`, recomputed without outliers if the gray
/// steps have spread any.
GrayImage get_level_source(const StepResult& step_result, Exclusion exclusion);

/// `gray` with its hot and dead pixels (outlier components of one or two pixels) marked invalid. The result and its
/// statistics are cached.
GrayImage remove_defective_pixels(const GrayImage& gray);

}  // namespace limen
