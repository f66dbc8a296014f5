#include "gpu/filters/local/rules/wolf.hpp"

#include "gpu/ops/pixel_ops.hpp"

namespace limen {

void Wolf::adapt_to_image(const GrayImage& gray) {
  if (!contrast) contrast = compute_noise_margin(gray, 2);
  min_intensity = float(gray.get_histogram().get_min_value());
  Backend& backend = gray.get_backend();
  const AnyImage deviations = backend.get_window_ops().compute_window_statistic(
      gray.get_image(), make_image_window(gray, radius), Statistic::deviation);
  max_deviation =
      max_value(backend.get_pixel_ops().compute_value_range(deviations, gray.get_valid_mask()).high, 1e-30F);
}

}  // namespace limen
