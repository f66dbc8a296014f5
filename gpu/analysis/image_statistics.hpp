#pragma once

#include <array>
#include <vector>

#include "gpu/analysis/step_result.hpp"
#include "gpu/kernels/pixel/pointwise.hpp"

// Image statistics from which the adaptive steps estimate their parameters.
namespace limen {

/// The means of cells that are `factor` pixels wide, as float.
GrayImage downsample_mean(const GrayImage& gray, int factor);

/// Whether the image is not constant, and neither its values nor the means of 4 x 4 cells vary by more than their
/// noise.
bool is_noise(const GrayImage& gray);

/// The standard deviation of the pixel-to-pixel noise.
struct NoiseEstimate {
  explicit NoiseEstimate(const GrayImage& gray);

  float deviation;
};

/// The value range without extreme outliers, which would dominate the energy of the objects.
Clamp estimate_inlier_range(const GrayImage& gray);

/// The energy of bright and dark blobs per scale: the root mean square of the positive and of the negative part of a
/// difference of Gaussians, in half-octave steps.
class ScaleSpaceEnergy {
 public:
  explicit ScaleSpaceEnergy(const GrayImage& gray);

  /// The radius of the blobs with the highest energy, in pixels.
  float estimate_radius(Foreground polarity) const;
  /// Whether blobs of `polarity` have more energy than those of the opposite polarity.
  bool is_dominant_polarity(Foreground polarity) const;

 private:
  std::array<std::vector<double>, 2> bands_;
};

Foreground find_longer_tail(const Histogram& values, Foreground tie_breaker);
/// Returns `default_foreground` unless both the blob energy and the histogram's longer tail indicate the opposite
/// polarity.
Foreground estimate_foreground(const GrayImage& gray, Foreground default_foreground);

/// Twice the area over the perimeter: a stroke's width, or a disk's radius.
float compute_mean_thickness(const BitMask& mask, const BitMask& valid);

/// Otsu's level, and the median on either side of it.
struct OtsuSplit {
  explicit OtsuSplit(const Histogram& histogram);

  float low_median;
  float level;
  float high_median;
};

}  // namespace limen
