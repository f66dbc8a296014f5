#pragma once

#include "gpu/core/views.hpp"

namespace limen {

/// A grid of screen samples laid over an image, whose pixel (x, y) covers [x, x + 1) by [y, y + 1).
struct Viewport {
  Size samples;
  /// The image position of the grid's top-left corner.
  double left = 0;
  double top = 0;
  /// Samples per image pixel.
  double zoom = 1;

  bool operator==(const Viewport&) const = default;
};

}  // namespace limen
