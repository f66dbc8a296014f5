#include "gpu/analysis/image_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "gpu/analysis/histogram_shape.hpp"
#include "gpu/analysis/methods.hpp"
#include "gpu/kernels/pixel/formulas.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

constexpr int octave_count = 6;
/// The disk radius at which the first band (sigma 2 minus sigma 4) has its maximum response.
constexpr double first_radius = 3.9;

/// The index of the highest local maximum of `bands`, or 0 if none exceeds 0.4 times the finest band. Uneven
/// illumination increases monotonically with scale, so it produces no local maximum.
size_t find_peak_band(const std::vector<double>& bands) {
  size_t best = 0;
  for (size_t i = 1; i + 1 < bands.size(); ++i) {
    const bool is_peak = bands[i] >= bands[i - 1] && bands[i] > bands[i + 1];
    if (is_peak && bands[i] > (best == 0 ? 0.4 * bands[0] : bands[best])) best = i;
  }
  return best;
}

Foreground invert_polarity(Foreground polarity) {
  return polarity == Foreground::bright ? Foreground::dark : Foreground::bright;
}

}  // namespace

GrayImage downsample_mean(const GrayImage& gray, int factor) {
  const Size output_size{divide_rounding_up(gray.get_size().width, factor),
                         divide_rounding_up(gray.get_size().height, factor)};
  const AnyImage means = gray.get_backend().get_pixel_ops().sample_viewport(gray.get_image(), gray.get_valid_mask(),
                                                                            {output_size, 0, 0, 1.0 / factor});
  return {means, gray.get_valid_mask() ? means >= std::numeric_limits<float>::lowest() : BitMask()};
}

ScaleSpaceEnergy::ScaleSpaceEnergy(const GrayImage& gray) {
  PixelOps& pixels = gray.get_backend().get_pixel_ops();
  const Clamp inlier_range = estimate_inlier_range(gray);
  const ScaledDifference band{Energy::max_magnitude / std::max(inlier_range.high - inlier_range.low, 1e-30F)};
  GrayImage level = gray;
  for (int octave = 0; octave < octave_count; ++octave) {
    level = downsample_mean(level, 2);
    if (octave == 0) level = GrayImage(pixels.apply_unary_op(level.get_image(), inlier_range), level.get_valid_mask());
    const auto cell_count = double(std::max<uint64_t>(level.get_valid_pixel_count(), 1));
    const auto blur_level = [&](float sigma) {
      return apply_gaussian_blur(level.get_image(), level.get_valid_mask(), sigma);
    };
    for (const float sigma : {1.F, std::numbers::sqrt2_v<float>}) {
      const Energy energy = pixels.compute_energy(
          pixels.evaluate_formula(blur_level(sigma), blur_level(2 * sigma), band), level.get_valid_mask());
      bands_[size_t(Foreground::bright)].push_back(std::sqrt(double(energy.positive_sum) / cell_count));
      bands_[size_t(Foreground::dark)].push_back(std::sqrt(double(energy.negative_sum) / cell_count));
    }
    if (std::min(level.get_size().width, level.get_size().height) < 20) break;
  }
}

float ScaleSpaceEnergy::estimate_radius(Foreground polarity) const {
  const std::vector<double>& bands = bands_[size_t(polarity)];
  const size_t peak = find_peak_band(bands);
  if (peak == 0) return first_radius;
  const double before = bands[peak - 1];
  const double after = bands[peak + 1];
  const double vertex = double(peak) + (before - after) / (before - 2 * bands[peak] + after) / 2;
  return float(first_radius * std::exp2(vertex / 2));
}

bool ScaleSpaceEnergy::is_dominant_polarity(Foreground polarity) const {
  const std::vector<double>& polarity_bands = bands_[size_t(polarity)];
  const std::vector<double>& opposite_bands = bands_[size_t(invert_polarity(polarity))];
  // Coarser bands respond to clusters and illumination instead of objects.
  const auto count = std::ptrdiff_t(find_peak_band(polarity_bands) + 1);
  return std::reduce(polarity_bands.begin(), polarity_bands.begin() + count) >
         std::reduce(opposite_bands.begin(), opposite_bands.begin() + count);
}

Foreground find_longer_tail(const Histogram& values, Foreground tie_breaker) {
  const double skew =
      values.compute_quantile(0.999) + values.compute_quantile(0.001) - 2 * values.compute_quantile(0.5);
  return skew > 0 ? Foreground::bright : skew < 0 ? Foreground::dark : tie_breaker;
}

Foreground estimate_foreground(const GrayImage& gray, Foreground default_foreground) {
  const Foreground tail = find_longer_tail(gray.get_histogram(), default_foreground);
  return tail != default_foreground && gray.get_cached_statistic<ScaleSpaceEnergy>().is_dominant_polarity(tail)
             ? tail
             : default_foreground;
}

bool is_noise(const GrayImage& gray) {
  const auto is_unstructured = [](const GrayImage& image) {
    return !has_structure(image.get_histogram(), image.get_noise_deviation());
  };
  return gray.get_histogram().get_bin_count() > 1 && is_unstructured(gray) && is_unstructured(downsample_mean(gray, 4));
}

NoiseEstimate::NoiseEstimate(const GrayImage& gray)
    : deviation(std::max(estimate_noise_deviation(gray, 1), estimate_quantization_noise(gray.get_histogram()))) {}

Clamp estimate_inlier_range(const GrayImage& gray) {
  const Histogram& values = gray.get_histogram();
  const double median = values.compute_quantile(0.5);
  const double min_extent = std::max(50.0 * gray.get_cached_statistic<NoiseEstimate>().deviation,
                                     0.01 * (values.get_max_value() - values.get_min_value()));
  const auto get_extent = [&](double fraction) {
    return std::max(1.5 * std::abs(values.compute_quantile(fraction) - median), min_extent);
  };
  return {float(median - get_extent(0.005)), float(median + get_extent(0.995))};
}

float compute_mean_thickness(const BitMask& mask, const BitMask& valid) {
  // Averaged over all directions, a unit length of outline has 4 / pi boundary pixels.
  const uint64_t boundary_count =
      count_set_pixels(mask - apply_morphology(mask, valid, Shape::square, 1, MorphOp::erode));
  return float(2 * double(count_set_pixels(mask)) / double(std::max<uint64_t>(boundary_count, 1)) * 4 /
               std::numbers::pi);
}

OtsuSplit::OtsuSplit(const Histogram& histogram) {
  const int last_low_bin = histogram.get_bin_count() < 2 ? 0 : solve_threshold(ThresholdMethod::otsu, histogram.counts);
  const auto low_pixel_count = std::reduce(
      histogram.counts.begin(), histogram.counts.begin() + std::min(last_low_bin + 1, histogram.get_bin_count()));
  const double low_fraction = double(low_pixel_count) / double(std::max<uint64_t>(histogram.get_total_count(), 1));
  low_median = float(histogram.compute_quantile(low_fraction / 2));
  level = float(histogram.get_level_after(last_low_bin));
  high_median = float(histogram.compute_quantile((1 + low_fraction) / 2));
}

}  // namespace limen
