#pragma once

#include "gpu/analysis/gray_image.hpp"

namespace limen {

/// The dark area outside a bright convex sample, such as a core in its holder or a section in resin. Returns a null
/// mask if the sample fills the image. docs/results.md gives the criteria.
BitMask find_surroundings(const GrayImage& gray);

}  // namespace limen
