#pragma once

#include "gpu/core/portable.hpp"

namespace limen::cpu {

/// totals[i] = values[0] + ... + values[i], wrapping around. Compilers do not vectorise this.
void compute_running_totals(const uint32_t* values, uint32_t* totals, size_t count);
void compute_running_totals(const uint64_t* values, uint64_t* totals, size_t count);

}  // namespace limen::cpu
