#pragma once

#include "gpu/core/portable.hpp"

namespace limen::cpu {

/// Writes `out[i] = table[in[i]]`. `count` must be a multiple of 64.
void apply_lookup_table(const uint8_t* table, const uint8_t* in, uint8_t* out, size_t count);

}  // namespace limen::cpu
