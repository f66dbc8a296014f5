#pragma once

#include "gpu/core/label_map.hpp"

namespace limen::cpu {

/// The objects of `mask` that have a pixel in `seeds`, at a cost proportional to their size. Single-threaded, so it
/// aborts and returns a null mask once the filled area exceeds that of a narrow band along the image border.
BitMask flood_fill_mask(const BitMask& mask, Connectivity connectivity, const BitMask& seeds);

}  // namespace limen::cpu
