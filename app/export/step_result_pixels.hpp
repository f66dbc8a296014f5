#pragma once

#include "gpu/analysis/step_result.hpp"

namespace limen {

/// Returns the pixels that are black in bitonal output: the mask if it marks ink, otherwise whichever of foreground and
/// background is darker in the unfiltered image.
BitMask select_black_pixels(const StepResult& step_result);

/// Returns the gray image of `step_result` with its value offset added back, rounded to float precision.
AnyImage restore_value_offset(const StepResult& step_result);

/// Returns `image` itself if `value_offset` is 0, and otherwise a float image.
AnyImage add_value_offset(const AnyImage& image, double value_offset);
/// The threshold's input with no value above the threshold, or above the upper of two bounds, as OpenCV's THRESH_TRUNC
/// gives it. Throws StepError unless a global threshold found a level.
AnyImage truncate_at_threshold(const StepResult& step_result);
/// The threshold's input with 0 outside the mask, as OpenCV's THRESH_TOZERO gives it.
AnyImage zero_background(const StepResult& step_result);
/// The source's RGB channels or, for other images, the unfiltered channel that was thresholded.
std::vector<AnyImage> get_original_channels(const StepResult& step_result);

}  // namespace limen
