#pragma once

#include "gpu/analysis/image_statistics.hpp"
#include "gpu/kernels/pixel/pointwise.hpp"

namespace limen {

/// Estimates stroke width and darkness on a scan normalized to dark ink on a paper value of about 1.
class PaperBackgroundEstimator {
 public:
  struct Darkness {
    /// 0 on paper, including stained paper; approaches 1 in black ink.
    GrayImage image;
    AnyImage paper;
  };

  PaperBackgroundEstimator(const GrayImage& scan, Foreground ink);

  /// In pixels.
  float estimate_stroke_width() const;
  Darkness compute_darkness(float stroke_width) const;
  /// The scan's values that would have `darkness` on the `paper` of compute_darkness().
  AnyImage convert_to_scan_values(const AnyImage& darkness, const AnyImage& paper) const;

 private:
  AnyImage blur_scan(float sigma) const;
  AnyImage close_image(const AnyImage& image, int radius) const;
  BitMask find_thick_strokes(const AnyImage& coarse_darkness, float ink_darkness, float stroke_width) const;

  /// From the scan to `image_`.
  Rescale normalization_{};
  AnyImage image_;
  BitMask valid_;
};

}  // namespace limen
