#pragma once

#include "gpu/core/measure.hpp"
#include "gpu/kernels/numeric/elementary.hpp"
#include "gpu/kernels/object/hull.hpp"

// Functors that compute an object's measurements from its accumulated sums.
namespace limen {

/// Pointers to sums that `measure` does not need may be null.
struct ShapeMeasure {
  static constexpr double pi = std::numbers::pi;

  Measure measure;
  double pixel_width;
  double pixel_height;
  const ObjectExtents* extents;
  const SecondMoments* moments;
  const InterceptCounts* intercepts;
  const HullMeasures* hulls;
  double* values;

  constexpr double compute_area(uint32_t object) const { return extents[object].area * pixel_width * pixel_height; }

  /// Crofton's formula over four directions. Each direction is weighted by the range of angles nearest to it, and its
  /// line spacing is the pixel area divided by the step length.
  LIMEN_HOST_DEVICE double compute_perimeter(uint32_t object) const {
    const InterceptCounts& counts = intercepts[object];
    const double diagonal_angle = compute_atan2(pixel_height, pixel_width);
    const double diagonal = std::sqrt(pixel_width * pixel_width + pixel_height * pixel_height);
    return diagonal_angle * pixel_height * double(counts.horizontal) +
           (pi / 2 - diagonal_angle) * pixel_width * double(counts.vertical) +
           pi / 4 * (pixel_width * pixel_height / diagonal) * double(counts.diagonal);
  }

  /// A measure of the ellipse with the same second moments as the object's pixel centres.
  LIMEN_HOST_DEVICE double compute_ellipse_measure(uint32_t object) const {
    const ObjectExtents& box = extents[object];
    const double n = box.area;
    const auto x = double(box.sum_x - uint64_t{box.area} * box.left);
    const auto y = double(box.sum_y - uint64_t{box.area} * box.top);
    const double xx = (n * moments[object].xx.get_value() - x * x) / (n * n) * (pixel_width * pixel_width);
    const double xy = (n * moments[object].xy.get_value() - x * y) / (n * n) * (pixel_width * pixel_height);
    const double yy = (n * moments[object].yy.get_value() - y * y) / (n * n) * (pixel_height * pixel_height);
    const double half_eigenvalue_gap = std::sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
    const double major = (xx + yy) / 2 + half_eigenvalue_gap;
    const double minor = max_value((xx + yy) / 2 - half_eigenvalue_gap, 0);
    if (measure == Measure::major_axis) return 4 * std::sqrt(major);
    if (measure == Measure::minor_axis) return 4 * std::sqrt(minor);
    if (measure == Measure::orientation) return compute_atan2(-2 * xy, xx - yy) / pi * 90;
    return major > 0 ? std::sqrt(1 - minor / major) : 0;
  }

  LIMEN_HOST_DEVICE double compute_value(uint32_t object) const {
    const ObjectExtents& box = extents[object];
    switch (measure) {
      case Measure::area: return compute_area(object);
      case Measure::centroid_x: return (double(box.sum_x) / box.area + 0.5) * pixel_width;
      case Measure::centroid_y: return (double(box.sum_y) / box.area + 0.5) * pixel_height;
      case Measure::box_x: return box.left * pixel_width;
      case Measure::box_y: return box.top * pixel_height;
      case Measure::box_width: return (box.right - box.left) * pixel_width;
      case Measure::box_height: return (box.bottom - box.top) * pixel_height;
      case Measure::perimeter: return compute_perimeter(object);
      case Measure::circularity:
        return min_value(4 * pi * compute_area(object) / (compute_perimeter(object) * compute_perimeter(object)), 1);
      case Measure::equivalent_diameter: return std::sqrt(4 * compute_area(object) / pi);
      case Measure::feret_diameter: return hulls[object].diameter;
      case Measure::solidity: return box.area / hulls[object].area;
      default: return compute_ellipse_measure(object);
    }
  }

  LIMEN_HOST_DEVICE void operator()(uint32_t object) const { values[object] = compute_value(object); }
};

struct IntensityMeasure {
  Measure measure;
  bool is_float;
  const IntensitySums* sums;
  double* values;

  LIMEN_HOST_DEVICE double compute_value(const IntensitySums& object_sums) const {
    if (object_sums.count == 0) return std::numeric_limits<double>::quiet_NaN();
    const IntensityDecoder decoder(object_sums, is_float);
    const double mean_steps = double(object_sums.sum) / object_sums.count;
    switch (measure) {
      case Measure::minimum: return decoder.decode_key(object_sums.low_key);
      case Measure::maximum: return decoder.decode_key(object_sums.high_key);
      case Measure::sum: return decoder.decode_sum(object_sums.sum, object_sums.count);
      case Measure::mean: return decoder.decode_sum(object_sums.sum, object_sums.count) / object_sums.count;
      default:
        return decoder.step *
               std::sqrt(max_value(object_sums.squares.get_value() / object_sums.count - mean_steps * mean_steps, 0));
    }
  }

  LIMEN_HOST_DEVICE void operator()(uint32_t object) const { values[object] = compute_value(sums[object]); }
};

}  // namespace limen
