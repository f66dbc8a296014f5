#include "gpu/filters/global/hysteresis.hpp"

#include <algorithm>

#include "gpu/analysis/histogram_shape.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

void Hysteresis::apply_step(StepResult& step_result) const {
  const bool is_bright = foreground == Foreground::bright;
  // With both bounds set no histogram is needed, so avoid computing the stack's.
  apply_exclusion_if_structured(step_result, low && high ? Scope::plane : scope, exclusion);
  double lower = float(low.value_or(0) - step_result.value_offset);
  double upper = float(high.value_or(0) - step_result.value_offset);
  if (!low || !high) {
    const std::shared_ptr<const Histogram> level_histogram = get_level_histogram(step_result, scope, exclusion);
    const Histogram& histogram = *level_histogram;
    if (set_empty_mask_if_blank(step_result, histogram, low || high ? Exclusion::none : exclusion)) return;
    const int class_count = int(std::min<int64_t>(std::ranges::count_if(histogram.counts, std::identity{}), 3));
    std::vector<int> splits = solve_multi_otsu(histogram.counts, class_count);
    if (class_count == 3 && exclusion != Exclusion::none) {
      // A bound within the background noise would connect all objects.
      const int split = is_bright ? splits.back() : splits.front();
      const Histogram background =
          is_bright ? histogram.slice_bins(0, split) : histogram.slice_bins(split + 1, histogram.get_bin_count() - 1);
      if (!has_structure(background, step_result.gray.get_noise_deviation())) splits = {split};
    }
    // The bounds are inclusive, so for bright objects they are the first values beyond the splits.
    const auto get_bound = [&](int split) {
      return is_bright && histogram.is_integer ? histogram.get_bin_value(split + 1) : histogram.get_level_after(split);
    };
    if (!low) lower = high ? std::min(get_bound(splits.front()), upper) : get_bound(splits.front());
    if (!high) upper = std::max(get_bound(splits.back()), lower);
  }
  Hysteresis resolved = *this;
  resolved.low = lower + step_result.value_offset;
  resolved.high = upper + step_result.value_offset;
  record_resolved_values(step_result, resolved);
  const AnyImage& image = step_result.gray.get_image();
  const Mask weak_mask(restrict_mask(is_bright ? image >= lower : image <= upper, step_result.gray.get_valid_mask()));
  set_mask(step_result, image.get_backend().get_object_ops().select_seeded_objects(
                            weak_mask.get_label_map(), is_bright ? image >= upper : image <= lower));
  step_result.threshold_bounds =
      is_bright ? ThresholdBounds{lower, lower, {}, true} : ThresholdBounds{upper, {}, upper};
}

}  // namespace limen
