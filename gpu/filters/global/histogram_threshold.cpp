#include "gpu/filters/global/histogram_threshold.hpp"

#include "gpu/analysis/histogram_shape.hpp"
#include "gpu/analysis/image_statistics.hpp"
#include "gpu/filters/sample/outliers.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

std::shared_ptr<const Histogram> get_stack_histogram(const StepResult& step_result, std::optional<Scope> scope,
                                                     Exclusion exclusion) {
  if (scope == Scope::plane || !step_result.get_stack_histogram) return nullptr;
  return step_result.get_stack_histogram({scope == Scope::stack, exclusion});
}

}  // namespace

bool set_empty_mask_if_blank(StepResult& step_result, const Histogram& histogram, Exclusion exclusion) {
  if (histogram.get_bin_count() < 2) {
    set_empty_mask(step_result);
    return true;
  }
  // The inexpensive shape test rejects nearly all images. Below 4096 pixels there are too few cells for is_noise().
  if (exclusion == Exclusion::none || step_result.gray.get_valid_pixel_count() < 4096 || !is_bell_shaped(histogram))
    return false;
  if (!is_noise(GrayImage(step_result.unfiltered.get_image(), step_result.gray.get_valid_mask()))) return false;
  set_mask(step_result, BitMask::make_zeros(step_result.gray.get_backend(), step_result.gray.get_size()));
  set_note_if_empty(step_result, "the image holds only noise");
  return true;
}

void apply_exclusion_if_structured(StepResult& step_result, std::optional<Scope> scope, Exclusion exclusion) {
  StepResult restricted = step_result;
  apply_exclusion(restricted, exclusion);
  if (restricted.exclusion == Exclusion::none) return;
  const std::shared_ptr<const Histogram> stack_histogram = get_stack_histogram(step_result, scope, exclusion);
  if (stack_histogram || has_structure(restricted.gray.get_histogram(), restricted.gray.get_noise_deviation()))
    step_result = restricted;
}

std::shared_ptr<const Histogram> get_level_histogram(StepResult& step_result, std::optional<Scope> scope,
                                                     Exclusion exclusion, OutlierPolicy outlier_policy) {
  std::shared_ptr<const Histogram> histogram = get_stack_histogram(step_result, scope, exclusion);
  step_result.resolved_values.push_back({scope_param.key, double(histogram ? Scope::stack : Scope::plane)});
  if (!histogram) {
    const auto source = std::make_shared<const GrayImage>(
        outlier_policy == OutlierPolicy::keep ? step_result.gray : get_level_source(step_result, exclusion));
    histogram = {source, &source->get_histogram()};
  }
  if (outlier_policy == OutlierPolicy::keep || exclusion == Exclusion::none) return histogram;
  std::optional<Histogram> inliers =
      remove_outliers(*histogram, [&] { return step_result.gray.get_noise_deviation(); });
  return inliers ? std::make_shared<const Histogram>(std::move(*inliers)) : histogram;
}

void apply_threshold_bounds(StepResult& step_result, ThresholdBounds bounds, const Histogram& histogram) {
  const AnyImage& image = step_result.gray.get_image();
  set_mask(step_result, restrict_mask(bounds.low ? image > *bounds.low : BitMask(),
                                      bounds.high ? image <= *bounds.high : BitMask()));
  bounds.is_integer = histogram.is_integer;
  step_result.threshold_bounds = bounds;
}

}  // namespace limen
