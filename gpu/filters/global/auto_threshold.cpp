#include "gpu/filters/global/auto_threshold.hpp"

#include "gpu/analysis/image_statistics.hpp"

namespace limen {

void AutoThreshold::apply_step(StepResult& step_result) const {
  apply_exclusion_if_structured(step_result, scope, exclusion);
  const std::shared_ptr<const Histogram> histogram = get_level_histogram(step_result, scope, exclusion);
  // A nonzero offset forces a threshold even on pure noise.
  if (set_empty_mask_if_blank(step_result, *histogram, offset == 0 ? exclusion : Exclusion::none)) return;
  AutoThreshold resolved = *this;
  if (!foreground) {
    // All planes of a stack must get the same polarity, so this plane's blob energy is ignored.
    const bool is_stack_histogram = histogram->get_total_count() > step_result.gray.get_valid_pixel_count();
    resolved.foreground = is_stack_histogram ? find_longer_tail(*histogram, Foreground::bright)
                                             : estimate_foreground(step_result.gray, Foreground::bright);
    record_foreground(step_result, *resolved.foreground);
  }
  apply_threshold_bounds(step_result, resolved.compute_bounds(*histogram), *histogram);
}

}  // namespace limen
