#include "gpu/filters/prepare/background.hpp"

#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Averaging removes the artifacts of the square window from the estimate.
AnyImage estimate_smooth_background(const GrayImage& gray, int radius, Foreground polarity) {
  return gray.get_backend().get_window_ops().compute_window_statistic(
      estimate_morphological_background(gray, radius, polarity), make_image_window(gray, radius), Statistic::mean);
}

}  // namespace

AnyImage estimate_morphological_background(const GrayImage& gray, int radius, Foreground polarity) {
  const bool is_bright = polarity == Foreground::bright;
  const AnyImage first_pass = compute_window_extremum(gray.get_image(), gray.get_valid_mask(), radius,
                                                      is_bright ? Extremum::minimum : Extremum::maximum);
  return compute_window_extremum(first_pass, gray.get_valid_mask(), radius,
                                 is_bright ? Extremum::maximum : Extremum::minimum);
}

AnyImage compute_window_extremum(const AnyImage& image, const BitMask& valid, int radius, Extremum extremum) {
  Backend& backend = image.get_backend();
  const float identity_value = extremum == Extremum::minimum ? unbounded : -unbounded;
  return backend.get_window_ops().apply_extremum_filter(
      valid ? backend.get_pixel_ops().replace_outside_mask(image, valid, identity_value) : image, radius, extremum);
}

AnyImage TopHat::apply_filter(const GrayImage& gray) const {
  const AnyImage background = estimate_morphological_background(gray, radius, foreground);
  return foreground == Foreground::bright ? gray.get_image() - background : background - gray.get_image();
}

AnyImage SubtractBackground::apply_filter(const GrayImage& gray) const {
  const AnyImage background =
      convert_to_type_of(gray.get_image(), estimate_smooth_background(gray, radius, foreground));
  return gray.get_backend().get_pixel_ops().apply_binary_op(gray.get_image(), background, SignedDifference{});
}

AnyImage DivideBackground::apply_filter(const GrayImage& gray) const {
  const Histogram& values = gray.get_histogram();
  const Divide divide{values.is_integer ? 1 : float(values.get_bin_count() > 1 ? values.step : 1e-30)};
  return gray.get_backend().get_pixel_ops().apply_binary_op(
      convert_to_float(gray.get_image()), estimate_smooth_background(gray, radius, foreground), divide);
}

}  // namespace limen
