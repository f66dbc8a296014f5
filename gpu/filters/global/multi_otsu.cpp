#include "gpu/filters/global/multi_otsu.hpp"

#include <cmath>
#include <format>

#include "gpu/analysis/methods.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// The number of valid pixels at or below `level`; NaN for a level of NaN.
double count_pixels_up_to(const GrayImage& gray, double level) {
  if (std::isnan(level)) return NAN;
  const AnyImage image = gray.get_image();
  if (image.is_float()) return double(count_set_pixels(restrict_mask(image <= level, gray.get_valid_mask())));
  // The histogram of an integer image is exact, and already cached unless the levels are a stack's.
  const Histogram& histogram = gray.get_histogram();
  uint64_t count = 0;
  for (int bin = 0; bin < histogram.get_bin_count() && histogram.get_bin_value(bin) <= level; ++bin)
    count += histogram.counts[bin];
  return double(count);
}

/// `levels` are the inclusive upper bounds of all classes but the last. A blank plane has NaN, so that every plane has
/// the same summary columns.
void record_phases(StepResult& step_result, std::span<const double> levels) {
  const auto valid_count = double(step_result.gray.get_valid_pixel_count());
  double previous_count = 0;
  for (size_t index = 0; index <= levels.size(); ++index) {
    const double count = index < levels.size() ? count_pixels_up_to(step_result.gray, levels[index]) : valid_count;
    step_result.summary_values.push_back(
        {std::format("phase_{}_fraction", index + 1), (count - previous_count) / valid_count});
    previous_count = count;
  }
  for (size_t index = 0; index < levels.size(); ++index) {
    step_result.summary_values.push_back(
        {std::format("phase_{}_level", index + 1), levels[index] + step_result.value_offset});
  }
}

}  // namespace

MultiOtsu MultiOtsu::resolve_classes() const {
  MultiOtsu resolved = *this;
  resolved.last_class = last_class.value_or(class_count);
  resolved.first_class = first_class.value_or(*resolved.last_class);
  return resolved;
}

void MultiOtsu::apply_step(StepResult& step_result) const {
  const MultiOtsu resolved = resolve_classes();
  record_resolved_values(step_result, resolved);
  apply_exclusion_if_structured(step_result, scope, exclusion);
  const std::shared_ptr<const Histogram> histogram = get_level_histogram(step_result, scope, exclusion);
  if (set_empty_mask_if_blank(step_result, *histogram, exclusion))
    return record_phases(step_result, std::vector<double>(class_count - 1, NAN));

  std::vector<double> levels;
  for (const int split : solve_multi_otsu(histogram->counts, class_count))
    levels.push_back(histogram->get_level_after(split));
  ThresholdBounds bounds;
  if (*resolved.last_class < class_count) bounds.high = bounds.threshold = levels[*resolved.last_class - 1];
  if (*resolved.first_class > 1) bounds.low = bounds.threshold = levels[*resolved.first_class - 2];
  apply_threshold_bounds(step_result, bounds, *histogram);
  record_phases(step_result, levels);
}

void MultiOtsu::check_parameters() const {
  const int last_selected = *resolve_classes().last_class;
  const int first_selected = *resolve_classes().first_class;
  if (first_selected > last_selected || last_selected > class_count) {
    throw RecipeError(std::format("multi-otsu: classes {} to {} of {} make no range; keep first <= last <= classes",
                                  first_selected, last_selected, class_count));
  }
  if (first_selected == 1 && last_selected == class_count)
    throw RecipeError("multi-otsu: every class is selected; raise first or lower last");
}

}  // namespace limen
