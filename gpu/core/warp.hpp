#pragma once

#include "gpu/core/views.hpp"

namespace limen {

/// In pixels; pixel (x, y) covers [x, x + 1) by [y, y + 1).
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct AffineMap {
  /// The images of the unit vectors and of the origin.
  Point x_axis{1, 0};
  Point y_axis{0, 1};
  Point origin{};

  constexpr Point map_vector(Point vector) const {
    return {x_axis.x * vector.x + y_axis.x * vector.y, x_axis.y * vector.x + y_axis.y * vector.y};
  }
  constexpr Point map_point(Point point) const {
    const Point offset = map_vector(point);
    return {offset.x + origin.x, offset.y + origin.y};
  }
  /// The map that applies `first`, then this one.
  constexpr AffineMap compose_after(const AffineMap& first) const {
    return {map_vector(first.x_axis), map_vector(first.y_axis), map_point(first.origin)};
  }
  constexpr AffineMap compute_inverse() const {
    const double determinant = x_axis.x * y_axis.y - x_axis.y * y_axis.x;
    AffineMap inverse{{y_axis.y / determinant, -x_axis.y / determinant},
                      {-y_axis.x / determinant, x_axis.x / determinant}};
    inverse.origin = inverse.map_vector({-origin.x, -origin.y});
    return inverse;
  }

  bool operator==(const AffineMap&) const = default;
};

/// A rotation, flip or crop of an image, or several in sequence.
struct Warp {
  Size source_size;
  Size size = source_size;
  /// From positions in the result to positions in the source.
  AffineMap to_source = {};
  /// Whether the result's pixel width is the source's pixel height, as after a quarter turn.
  bool swaps_axes = false;
  /// Whether each pixel is a source pixel, reached by quarter turns, flips and whole shifts.
  bool is_permutation = true;
  /// Whether values are interpolated linearly, and not taken from the nearest pixel.
  bool interpolates = false;

  /// This warp followed by `next`.
  constexpr Warp append_warp(const Warp& next) const {
    return {source_size,
            next.size,
            to_source.compose_after(next.to_source),
            swaps_axes != next.swaps_axes,
            is_permutation && next.is_permutation,
            interpolates || next.interpolates};
  }

  bool operator==(const Warp&) const = default;
};

}  // namespace limen
