#include "app/export/step_result_pixels.hpp"

#include "gpu/analysis/stains.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

double compute_mean(const AnyImage& image, const BitMask& pixels) {
  const Histogram histogram = make_histogram(image, pixels);
  double sum = 0;
  for (int bin = 0; bin < histogram.get_bin_count(); ++bin)
    sum += double(histogram.counts[bin]) * histogram.get_bin_value(bin);
  return sum / double(histogram.get_total_count());
}

}  // namespace

AnyImage add_value_offset(const AnyImage& image, double value_offset) {
  return value_offset == 0
             ? image
             : image.get_backend().get_pixel_ops().apply_unary_op(image, Rescale{float(-value_offset), 1});
}

BitMask select_black_pixels(const StepResult& step_result) {
  const BitMask& mask = step_result.mask.get_bits();
  if (step_result.is_ink) return mask;
  // A higher density is darker.
  const bool is_density = !get_stain_name(step_result.unfiltered).empty();
  const BitMask background = restrict_mask(~mask, step_result.gray.get_valid_mask());
  // For an empty or full mask, use the threshold's polarity. Without a threshold, the page is blank.
  if (step_result.mask.get_pixel_count() == 0 ||
      step_result.mask.get_pixel_count() == step_result.gray.get_valid_pixel_count()) {
    if (!step_result.threshold_bounds) return BitMask::make_zeros(mask.get_backend(), mask.get_size());
    return step_result.threshold_bounds->high.has_value() != is_density ? mask : background;
  }
  const AnyImage original = step_result.unfiltered.get_image();
  return (compute_mean(original, mask) > compute_mean(original, background)) != is_density ? background : mask;
}

AnyImage restore_value_offset(const StepResult& step_result) {
  return add_value_offset(step_result.gray.get_image(), step_result.value_offset);
}

AnyImage truncate_at_threshold(const StepResult& step_result) {
  const std::optional<ThresholdBounds>& bounds = step_result.threshold_bounds;
  // The note says why the method found no level, as on a blank plane.
  if (!bounds && !step_result.note.empty() && step_result.mask.get_pixel_count() == 0)
    return restore_value_offset(step_result);
  if (!bounds) throw StepError("truncating needs a global threshold, such as 'auto' or 'threshold'");
  const AnyImage truncated = step_result.gray.get_backend().get_pixel_ops().apply_unary_op(
      step_result.gray.get_image(), Truncate{float(bounds->high.value_or(bounds->threshold))});
  return add_value_offset(truncated, step_result.value_offset);
}

AnyImage zero_background(const StepResult& step_result) {
  return step_result.gray.get_backend().get_pixel_ops().replace_outside_mask(restore_value_offset(step_result),
                                                                             step_result.mask.get_bits(), 0);
}

std::vector<AnyImage> get_original_channels(const StepResult& step_result) {
  const MultiChannelImage& source = step_result.source;
  std::vector<AnyImage> channels{step_result.unfiltered.get_image()};
  if (source.is_rgb) channels.assign(source.channels.begin(), source.channels.begin() + 3);
  for (AnyImage& channel : channels) channel = add_value_offset(channel, source.value_offset);
  return channels;
}

}  // namespace limen
