#include "gpu/filters/local/spots.hpp"

#include <cmath>
#include <format>
#include <numbers>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/kernels/object/spots.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

float compute_spot_sigma(Quantity diameter, const ImageScale& scale) {
  const double width = convert_to_pixel_widths(diameter, scale, "spots: diameter");
  if (float(width) < Spots::min_diameter || float(width) > Spots::max_diameter) {
    throw StepError(std::format("spots: diameter={}{} is {:.3g} pixels on this image; it must be {} to {} pixels",
                                format_parameter(diameter.value), format_unit(diameter.unit), width,
                                Spots::min_diameter, Spots::max_diameter));
  }
  return float(width / std::sqrt(8.0));
}

/// Also defined at the invalid neighbours of valid pixels, so the Laplacian needs no validity mask.
Image<float> blur_as_float(const GrayImage& gray, float sigma) {
  return std::get<Image<float>>(apply_gaussian_blur(convert_to_float(gray.get_image()), gray.get_valid_mask(), sigma));
}

/// The factor sigma² makes the response of a spot independent of its size.
Image<float> compute_spot_response(const Image<float>& blurred, float sigma, float polarity_sign) {
  return blurred.get_backend().get_pixel_ops().compute_laplacian(blurred, -polarity_sign * sigma * sigma);
}

}  // namespace

void Spots::apply_step(StepResult& step_result) const {
  const float sigma = compute_spot_sigma(diameter, step_result.get_scale());
  const GrayImage& gray = step_result.gray;
  if (gray.get_value_range().get_width() == 0) return set_empty_mask(step_result);
  const float polarity_sign = foreground == Foreground::bright ? 1 : -1;
  const Image<float> blurred = blur_as_float(gray, sigma);

  // The standard deviation of the response to white noise of deviation 1.
  const float noise_gain = 1 / (sigma * std::sqrt(2 * std::numbers::pi_v<float>));
  Spots resolved = *this;
  if (!noise) {
    // Measured after the blur, so that it includes correlated noise. The residual from the mean of 3 x 3 pixels is a
    // third of the Laplacian.
    resolved.noise = 3 * sigma * sigma * estimate_noise_deviation({blurred, gray.get_valid_mask()}, 1) / noise_gain;
    step_result.estimates.push_back({"noise", std::format("{:.4g}", *resolved.noise)});
  }
  record_resolved_values(step_result, resolved);

  const SpotCriteria criteria{prominence * noise_gain * *resolved.noise, prominence * noise_gain, sigma, edge_fraction};
  const LabelMap spots = gray.get_backend().get_object_ops().label_spots(
      gray.get_image(), gray.get_valid_mask(), blurred, compute_spot_response(blurred, sigma, polarity_sign), criteria);
  step_result.mask = Mask(spots, Connectivity::eight, {});
  // A pixel is beyond its level where the response exceeds the least one of a peak.
  step_result.compute_surface = [gray, sigma, polarity_sign, min_response = criteria.min_response] {
    const Image<float> response = compute_spot_response(blur_as_float(gray, sigma), sigma, polarity_sign);
    return convert_to_float(gray.get_image()) -
           gray.get_backend().get_pixel_ops().apply_unary_op(response, Rescale{min_response, polarity_sign});
  };
  set_note_if_empty(step_result, "no spot stands out from the noise");
}

}  // namespace limen
