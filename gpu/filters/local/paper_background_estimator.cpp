#include "gpu/filters/local/paper_background_estimator.hpp"

#include <algorithm>

#include "gpu/filters/family.hpp"
#include "gpu/filters/mask/cleanup.hpp"
#include "gpu/filters/prepare/background.hpp"
#include "gpu/kernels/pixel/formulas.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

constexpr float min_paper_value = 0.45F;

AnyImage compute_relative_darkness(const AnyImage& image, const AnyImage& paper) {
  return image.get_backend().get_pixel_ops().evaluate_formula(paper, image, InkDarkness{min_paper_value});
}

}  // namespace

PaperBackgroundEstimator::PaperBackgroundEstimator(const GrayImage& scan, Foreground ink)
    : valid_(scan.get_valid_mask()) {
  const Histogram& values = scan.get_histogram();
  const double span = values.get_max_value() - values.get_min_value();
  const double black = ink == Foreground::dark ? std::min(values.get_min_value(), 0.0)
                                               : values.get_max_value() + std::max(values.get_min_value(), 0.0);
  // The median is the paper value, unless margins cover most of the scan.
  const double paper = std::max(std::abs(values.compute_quantile(0.5) - black), span / 4);
  normalization_ = {float(black), float((ink == Foreground::dark ? 1 : -1) / std::max(paper, 1e-30))};
  image_ = scan.get_backend().get_pixel_ops().apply_unary_op(scan.get_image(), normalization_);
}

AnyImage PaperBackgroundEstimator::blur_scan(float sigma) const { return apply_gaussian_blur(image_, valid_, sigma); }

AnyImage PaperBackgroundEstimator::close_image(const AnyImage& image, int radius) const {
  return estimate_morphological_background(GrayImage(image, valid_), std::min(radius, max_window_radius),
                                           Foreground::dark);
}

float PaperBackgroundEstimator::estimate_stroke_width() const {
  for (int radius = 20;; radius *= 2) {
    const AnyImage smoothed = blur_scan(float(radius) / 20);
    const GrayImage initial_darkness(compute_relative_darkness(smoothed, close_image(smoothed, radius)), valid_);
    const float width = compute_mean_thickness(
        restrict_mask(initial_darkness.get_image() > OtsuSplit(initial_darkness.get_histogram()).level, valid_),
        valid_);
    if (width < 0.6F * float(radius) || radius >= 160) return std::clamp(width, 1.F, 100.F);
  }
}

/// Selects thick strokes, such as headlines: as dark as ink, with sharp edges. Rejects stains, which have soft edges,
/// and the scanner's margin, which touches the border.
BitMask PaperBackgroundEstimator::find_thick_strokes(const AnyImage& coarse_darkness, float ink_darkness,
                                                     float stroke_width) const {
  ObjectOps& objects = image_.get_backend().get_object_ops();
  const Mask candidates(restrict_mask(coarse_darkness > 0.5 * ink_darkness, valid_));
  if (candidates.get_pixel_count() == 0) return candidates.get_bits();
  const Mask boundaries(candidates.get_bits() -
                        apply_morphology(candidates.get_bits(), valid_, Shape::square, 1, MorphOp::erode));
  const MultiChannelImage gradient_magnitudes{
      {image_.get_backend().get_pixel_ops().compute_gradient(coarse_darkness, valid_)}, false, {}};
  const MeasureRequest mean{Measure::mean};
  const Array<double> sharpness =
      objects.measure_objects(boundaries.get_label_map(), gradient_magnitudes, {}, {&mean, 1}).front();
  const auto select_seeded = [&](const BitMask& seeds) {
    return objects.select_seeded_objects(candidates.get_label_map(), seeds);
  };
  const BitMask sharp = select_seeded(objects.select_objects_in_range(boundaries.get_label_map(), sharpness,
                                                                      0.95 * ink_darkness / stroke_width, unbounded));
  return (sharp & select_seeded(coarse_darkness > 0.75 * ink_darkness)) -
         select_seeded(make_border_mask(candidates.get_bits()));
}

PaperBackgroundEstimator::Darkness PaperBackgroundEstimator::compute_darkness(float stroke_width) const {
  // A small window tracks stains closely, but misclassifies thick strokes as paper.
  const int radius = int(1.5F * stroke_width + 2);
  const AnyImage paper = close_image(blur_scan(0.18F * stroke_width), radius);
  const AnyImage smoothed = blur_scan(std::max(0.11F * stroke_width, 0.65F));
  const GrayImage fine_darkness(compute_relative_darkness(smoothed, paper), valid_);

  const AnyImage coarse_paper = close_image(paper, 6 * radius);
  const BitMask thick_strokes = find_thick_strokes(compute_relative_darkness(paper, coarse_paper),
                                                   OtsuSplit(fine_darkness.get_histogram()).high_median, stroke_width);
  if (count_set_pixels(thick_strokes) == 0) return {fine_darkness, paper};
  const BitMask dilated_strokes = apply_morphology(thick_strokes, valid_, Shape::square, radius, MorphOp::dilate);
  const AnyImage paper_correction =
      image_.get_backend().get_pixel_ops().replace_outside_mask(paper - coarse_paper, dilated_strokes, 0);
  const AnyImage corrected_paper = paper - paper_correction;
  return {{compute_relative_darkness(smoothed, corrected_paper), valid_}, corrected_paper};
}

AnyImage PaperBackgroundEstimator::convert_to_scan_values(const AnyImage& darkness, const AnyImage& paper) const {
  PixelOps& pixels = image_.get_backend().get_pixel_ops();
  return pixels.apply_unary_op(pixels.evaluate_formula(paper, darkness, InkValue{min_paper_value}),
                               Rescale{-normalization_.origin * normalization_.factor, 1 / normalization_.factor});
}

}  // namespace limen
