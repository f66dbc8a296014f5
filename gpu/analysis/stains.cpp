#include "gpu/analysis/stains.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/kernels/pixel/stain_density.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen {
namespace {

/// The sine of 3 degrees. At this angle, unmixing amplifies the noise 19 times.
constexpr double min_stain_separation = 0.052;

struct StainLabel {
  std::string_view name = {};
};

RgbVector compute_cross_product(const RgbVector& a, const RgbVector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

std::optional<RgbVector> parse_rgb_vector(std::string_view text) {
  if (std::ranges::count(text, ',') != 2) return {};
  RgbVector vector{};
  for (double& component : vector) {
    const std::string_view digits = text.substr(0, text.find(','));
    const std::optional<double> number = parse_number(digits);
    if (!number) return {};
    component = *number;
    text.remove_prefix(std::min(digits.size() + 1, text.size()));
  }
  return vector;
}

RgbVector compute_optical_density(const RgbVector& colour, const RgbVector& background) {
  RgbVector density{};
  for (size_t channel = 0; channel < density.size(); ++channel)
    density[channel] = -std::log10(std::max<double>(colour[channel] / background[channel], min_transmittance));
  return density;
}

double compute_vector_length(const RgbVector& vector) { return std::hypot(vector[0], vector[1], vector[2]); }

std::optional<RgbVector> compute_unmixing_weights(const RgbVector& stain, const RgbVector& counterstain,
                                                  const std::optional<RgbVector>& second_counterstain) {
  RgbVector weights =
      compute_cross_product(counterstain, second_counterstain.value_or(compute_cross_product(stain, counterstain)));
  const double projection =
      std::inner_product(stain.begin(), stain.end(), weights.begin(), 0.0) / compute_vector_length(stain);
  // For exactly collinear vectors, the cross product is rounding error in an arbitrary direction.
  const double min_length = 1e-9 * compute_vector_length(stain) * std::pow(compute_vector_length(counterstain), 2);
  if (std::abs(projection) <= min_stain_separation * std::max(compute_vector_length(weights), min_length)) return {};
  for (double& weight : weights) weight /= projection;
  return weights;
}

GrayImage compute_stain_density(const MultiChannelImage& source_image, const RgbVector& background,
                                const RgbVector& weights, std::string_view stain_name) {
  StainDensity functor{};
  for (size_t channel = 0; channel < weights.size(); ++channel) {
    functor.scales[channel] = float(1 / background[channel]);
    functor.weights[channel] = float(-weights[channel] * std::log10(2.0));
  }
  const std::array<AnyImage, 3> rgb = get_rgb_channels(source_image, {});
  const AnyImage density = rgb[0].get_backend().get_pixel_ops().compute_stain_density(rgb, functor);
  const BitMask valid = get_rgb_validity(source_image);
  GrayImage gray = rgb[0].is_float() ? mask_non_finite_pixels(density, valid) : GrayImage(density, valid);
  gray.get_cached_value<StainLabel>([&] { return StainLabel{stain_name}; });
  return gray;
}

std::string_view get_stain_name(const GrayImage& gray) {
  return gray.get_cached_value<StainLabel>([] { return StainLabel{}; }).name;
}

}  // namespace limen
