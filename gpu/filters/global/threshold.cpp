#include "gpu/filters/global/threshold.hpp"

#include "gpu/ops/pixel_ops.hpp"

namespace limen {

void Threshold::apply_step(StepResult& step_result) const {
  apply_exclusion(step_result, exclusion);
  const auto convert_to_pixel_value = [&](double bound) { return double(float(bound - step_result.value_offset)); };
  ThresholdBounds bounds{0, low.transform(convert_to_pixel_value), high.transform(convert_to_pixel_value), true};
  PixelOps& pixels = step_result.gray.get_backend().get_pixel_ops();
  set_mask(step_result,
           pixels.select_pixels_in_range(step_result.gray.get_image(), float(bounds.low.value_or(-unbounded)),
                                         float(bounds.high.value_or(unbounded))));
  if (!low && !high) return;
  bounds.threshold = bounds.low ? *bounds.low : *bounds.high;
  step_result.threshold_bounds = bounds;
}

}  // namespace limen
