#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/kernels/pixel/outline.hpp"

namespace limen {

/// The convex hull of a mask's pixels.
struct ConvexOutline {
  /// A null mask if the input is empty.
  BitMask inside;
  Box bounds = {};
  /// The fraction of the hull's rows in which the input reaches both ends, within the tolerance.
  double contact_fraction = 0;
};

/// `tolerance` is in pixels, perpendicular to the outline.
ConvexOutline find_convex_outline(const BitMask& mask, double tolerance);

}  // namespace limen
