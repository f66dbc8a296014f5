#pragma once

#include <vector>

#include "gpu/analysis/step_result.hpp"

namespace limen {

/// In image pixels.
struct LineSegment {
  Point start;
  Point end;

  /// In the unit of `pixel_size`.
  double compute_length(const PixelSize& pixel_size = {}) const;
  /// In degrees, anticlockwise from the right, in real space.
  double compute_angle(const PixelSize& pixel_size) const;
};

/// Evenly spaced samples from the start of a line to its end, each from the nearest pixel.
struct LineProfile {
  /// Of the threshold's input, in file units; NaN at invalid pixels and outside the image.
  std::vector<double> values;
  /// Of a local threshold's surface; empty without one.
  std::vector<double> levels;
  /// Empty without a mask.
  std::vector<bool> is_selected;
};

/// Takes one sample per pixel of length, and at most `max_sample_count`. `surface` may be null. Throws DeviceError.
LineProfile compute_line_profile(const StepResult& step_result, const AnyImage& surface, const LineSegment& line,
                                 int max_sample_count);

}  // namespace limen
