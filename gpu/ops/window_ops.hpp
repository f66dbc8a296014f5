#pragma once

#include <span>
#include <vector>

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"
#include "gpu/kernels/pixel/binning.hpp"
#include "gpu/kernels/window/footprint.hpp"
#include "gpu/kernels/window/window_sums.hpp"

namespace limen {

enum class Extremum { minimum, maximum };

inline constexpr int max_median_radius = 60;

/// Operations that each back end implements separately, because the best algorithm differs between CPU and GPU.
/// Grayscale windows mirror the image border. A `valid` argument may be a null mask.
class WindowOps {
 public:
  virtual ~WindowOps() = default;

  /// Integer images have one bin per value of their type and ignore `binning`. Trailing empty bins may be omitted.
  virtual std::vector<uint32_t> count_bins(const AnyImage& image, const BitMask& valid, Binning binning) = 0;
  /// Convolves columns, then rows, with an odd number of weights. Every pixel must be finite.
  virtual AnyImage convolve_image(const AnyImage& image, std::span<const float> weights) = 0;
  virtual Image<float> compute_window_statistic(const AnyImage& image, const Window& window, Statistic statistic) = 0;
  /// The minimum or maximum of the square window around each pixel.
  virtual AnyImage apply_extremum_filter(const AnyImage& image, int radius, Extremum extremum) = 0;
  /// The median of the valid pixels in each square window; the lower median if their count is even. The result is
  /// unspecified at invalid pixels.
  virtual AnyImage apply_median_filter(const AnyImage& image, const BitMask& valid, int radius) = 0;
  /// The exact Euclidean distance to the nearest clear pixel, clamped to 65000. The image border is not background.
  /// `aspect` is pixel height / pixel width. Distances are in pixel widths, and at least 1 in the foreground.
  virtual Image<float> compute_distance_transform(const BitMask& mask, double aspect) = 0;
  /// Dilates or erodes. Pixels beyond the border have no effect.
  virtual BitMask apply_morphology(const BitMask& mask, const Footprint& footprint, MorphOp operation) = 0;
};

}  // namespace limen
