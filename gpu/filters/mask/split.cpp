#include "gpu/filters/mask/split.hpp"

#include <algorithm>
#include <numbers>

#include "gpu/analysis/image_statistics.hpp"
#include "gpu/filters/mask/watershed.hpp"
#include "gpu/kernels/pixel/formulas.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

AnyImage compute_contrast_image(const GrayImage& gray, const BitMask& mask) {
  const double foreground_median = make_histogram(gray.get_image(), mask).compute_quantile(0.5);
  const double background_median =
      make_histogram(gray.get_image(), restrict_mask(~mask, gray.get_valid_mask())).compute_quantile(0.5);
  const Rescale contrast_rescale{float(background_median), foreground_median == background_median
                                                               ? 0
                                                               : float(1 / (foreground_median - background_median))};
  const float sigma = std::clamp(0.2F * compute_mean_thickness(mask, gray.get_valid_mask()), 0.5F, 30.F);
  return apply_gaussian_blur(gray.get_backend().get_pixel_ops().apply_unary_op(gray.get_image(), contrast_rescale),
                             gray.get_valid_mask(), sigma);
}

Image<float> compute_height_map(const GrayImage& gray, const BitMask& mask, const AnyImage& distances,
                                float brightness) {
  const AnyImage contrast = brightness > 0 ? compute_contrast_image(gray, mask) : distances;
  return mask.get_backend().get_pixel_ops().evaluate_formula(distances, contrast, SplitRelief{brightness});
}

}  // namespace

void SplitObjects::apply_step(StepResult& step_result) const {
  if (step_result.mask.get_pixel_count() == 0) return;
  const auto make_relief = [&](const Image<float>& distances) {
    return compute_height_map(step_result.gray, step_result.mask.get_bits(), distances, brightness);
  };
  split_by_watershed(step_result, make_relief, depth * std::numbers::log2e_v<float>);
}

}  // namespace limen
