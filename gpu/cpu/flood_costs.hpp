#pragma once

#include "gpu/core/image.hpp"
#include "gpu/kernels/object/flooding.hpp"

namespace limen::cpu {

/// executor.hpp documents it.
void relax_flood_costs(const FloodGrid& grid, Image<uint32_t>& tile_flags);

}  // namespace limen::cpu
