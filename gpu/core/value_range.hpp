#pragma once

#include "gpu/core/scalar.hpp"

namespace limen {

/// The minimum and maximum of an image's valid pixels.
struct ValueRange {
  float low = 1;
  float high = 0;
  /// Whether all valid pixels have integer values.
  bool is_integer = true;

  constexpr bool is_empty() const { return low > high; }
  constexpr double get_width() const { return is_empty() ? 0 : double(high) - low; }

  constexpr void merge_range(ValueRange other) {
    if (other.is_empty()) return;
    *this = is_empty()
                ? other
                : ValueRange{min_value(low, other.low), max_value(high, other.high), is_integer && other.is_integer};
  }
};

}  // namespace limen
