#include "gpu/filters/local/blobs.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gpu/analysis/image_statistics.hpp"
#include "gpu/filters/prepare/background.hpp"
#include "gpu/filters/sample/outliers.hpp"
#include "gpu/kernels/pixel/formulas.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

namespace {

/// A Gaussian blur divides the deviation of white noise by sigma times this constant.
constexpr float blur_noise_reduction = 3.545F;

/// The white-noise deviation equivalent to the noise measured in cells of `factor` pixels (at least 3). In compressed,
/// upsampled and blurred images it far exceeds the pixel-to-pixel noise.
float estimate_noise_at_scale(const GrayImage& gray, const GrayImage& coarse, int factor) {
  const int cell_size = std::max(factor, 3);
  return float(cell_size) *
         estimate_noise_deviation(cell_size == factor ? coarse : downsample_mean(gray, cell_size), 1);
}

}  // namespace

Blobs::DetectionLimits::DetectionLimits(const GrayImage& gray, const GrayImage& coarse, int factor,
                                        const GrayImage& heights, float radius) {
  const float pixel_noise = gray.get_cached_statistic<NoiseEstimate>().deviation;
  const float noise = std::max(estimate_noise_at_scale(gray, coarse, factor), pixel_noise);
  const Histogram& values = gray.get_histogram();
  const float max_height = heights.get_value_range().high;

  // Rose criterion: a blob is detectable if contrast times size exceeds a multiple of the noise. Dust on an empty field
  // and densely packed objects are similar at that scale, but dust has low contrast relative to the background.
  const bool has_high_contrast = max_height > 0.5 * std::abs(values.compute_quantile(0.5)) &&
                                 max_height > 30 * estimate_quantization_noise(values);
  has_blobs = max_height * radius > (has_high_contrast ? 25 * pixel_noise : 50 * noise);
  min_peak_height = std::min(12 * noise / (blur_noise_reduction * 0.2F * radius), 0.35F * max_height);

  const Clamp inlier_range = estimate_inlier_range(gray);
  const BitMask candidates =
      restrict_mask(heights.get_image() < inlier_range.high - inlier_range.low, heights.get_valid_mask());
  const float min_object_height =
      std::max(OtsuSplit(make_histogram(heights.get_image(), candidates)).level, min_peak_height);
  typical_height =
      std::max(float(make_histogram(heights.get_image(), candidates & (heights.get_image() > min_object_height))
                         .compute_quantile(0.5)),
               min_object_height);
}

void Blobs::apply_step(StepResult& step_result) const {
  apply_exclusion(step_result, exclusion);
  if (step_result.gray.get_value_range().get_width() == 0) return set_empty_mask(step_result);
  const GrayImage gray = exclusion == Exclusion::none ? step_result.gray : remove_defective_pixels(step_result.gray);
  Blobs resolved = *this;
  if (!foreground)
    record_foreground(step_result, resolved.foreground.emplace(estimate_foreground(gray, Foreground::bright)));
  if (!diameter) {
    resolved.diameter = 2 * gray.get_cached_statistic<ScaleSpaceEnergy>().estimate_radius(*resolved.foreground);
    step_result.estimates.push_back({"diameter", std::format("{:.1f} px", *resolved.diameter)});
  }
  apply_local_threshold(step_result, resolved, gray);
  set_note_if_empty(step_result, "no spot stands out from the noise");
}

Blobs::Levels Blobs::compute_levels(const GrayImage& gray) const {
  PixelOps& pixels = gray.get_backend().get_pixel_ops();
  const float radius = *diameter / 2;

  // The levels vary slowly, so they are computed on cells of about a quarter of the radius.
  const int factor = std::max(1, int(std::lround(radius / 4)));
  const auto convert_to_cells = [&](float radii) { return radii * radius / float(factor); };
  const auto get_window_radius = [&](float radii) { return std::max(1, int(std::lround(convert_to_cells(radii)))); };
  const GrayImage coarse = downsample_mean(gray, factor);
  const BitMask& valid = coarse.get_valid_mask();
  const GrayImage smoothed(apply_gaussian_blur(pixels.apply_unary_op(coarse.get_image(), get_polarity_rescale()), valid,
                                               convert_to_cells(0.2F)),
                           valid);
  const AnyImage background = gray.get_backend().get_window_ops().compute_window_statistic(
      estimate_morphological_background(smoothed, get_window_radius(max_diameter_ratio), Foreground::bright),
      make_image_window(smoothed, get_window_radius(max_diameter_ratio / 2)), Statistic::mean);
  const GrayImage heights(smoothed.get_image() - background, valid);

  const DetectionLimits limits(gray, coarse, factor, heights, radius);
  if (!limits.has_blobs) return {};

  const BlobLevel level{edge_fraction, min_height_fraction * limits.typical_height, limits.min_peak_height,
                        limits.typical_height};
  const AnyImage peaks =
      compute_window_extremum(heights.get_image(), valid, get_window_radius(0.65F), Extremum::maximum);
  const AnyImage levels =
      pixels.upsample_bilinear(pixels.evaluate_formula(peaks, background, level), factor, gray.get_size());
  const float denoising_sigma =
      12 * gray.get_cached_statistic<NoiseEstimate>().deviation / (blur_noise_reduction * limits.typical_height);
  return {levels, std::max({0.06F * radius, 0.6F, std::min(denoising_sigma, 0.2F * radius)})};
}

BitMask Blobs::select_foreground(const GrayImage& gray) const {
  const Levels levels = compute_levels(gray);
  if (!levels.image) return BitMask::make_zeros(gray.get_backend(), gray.get_size());
  const AnyImage values =
      apply_gaussian_blur(gray.get_backend().get_pixel_ops().apply_unary_op(gray.get_image(), get_polarity_rescale()),
                          gray.get_valid_mask(), levels.sigma);
  return values - levels.image > 0;
}

AnyImage Blobs::compute_surface(const GrayImage& gray) const {
  PixelOps& pixels = gray.get_backend().get_pixel_ops();
  const AnyImage levels = compute_levels(gray).image;
  return pixels.apply_unary_op(
      levels ? levels : pixels.apply_unary_op(gray.get_image(), Clamp{float(unbounded), float(unbounded)}),
      get_polarity_rescale());
}

}  // namespace limen
