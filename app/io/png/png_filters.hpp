#pragma once

#include <cstdint>
#include <span>

namespace limen {

enum class PngFilter : uint8_t { none, sub, up, average, paeth };

/// Reverses `filter` on `row` in place. `previous_row` is already unfiltered. Both need 8 readable bytes past their
/// end.
void unfilter_row(PngFilter filter, std::span<uint8_t> row, const uint8_t* previous_row, int bytes_per_pixel);

}  // namespace limen
