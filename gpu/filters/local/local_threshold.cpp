#include "gpu/filters/local/local_threshold.hpp"

#include <algorithm>

namespace limen {

float get_black_level(const GrayImage& gray) {
  return gray.get_image().is_float() ? float(std::min(gray.get_histogram().find_inlier_range().first, 0.0)) : 0;
}

float compute_noise_margin(const GrayImage& gray, float sigmas) {
  const Histogram& values = gray.get_histogram();
  const auto [low, high] = values.find_inlier_range();
  return sigmas *
         std::max({gray.get_noise_deviation(), estimate_quantization_noise(values), float(0.004 * (high - low))});
}

}  // namespace limen
