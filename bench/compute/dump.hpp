#pragma once

#include <filesystem>

#include "bench/compute/rows.hpp"

namespace limen::bench {

/// Writes the raw values to `stem` with their NumPy dtype as the extension. A histogram starts at the value 0.
void dump_result(const Result& result, const std::filesystem::path& stem);

}  // namespace limen::bench
