#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"

namespace limen::cuda {

/// Each pixel's distance to the nearest clear pixel in its column, up to `farthest`.
Image<uint16_t> compute_column_distances(const BitMask& mask);

}  // namespace limen::cuda
