#pragma once

#include "gpu/core/scalar.hpp"

namespace limen {

/// Equal-width bins for float pixels; out-of-range values are clamped to the end bins. An integer pixel's value is its
/// bin index.
struct Binning {
  /// The centre of bin 0.
  float origin = 0;
  float bins_per_unit = 1;
  int bin_count = 0;

  template <class T>
  constexpr int operator()(T value) const {
    if constexpr (std::is_floating_point_v<T>) {
      // Halve both operands, because the difference of two floats can overflow.
      return int(clamp_value((value * 0.5F - origin * 0.5F) * (2 * bins_per_unit) + 0.5F, 0, float(bin_count - 1)));
    } else {
      return value;
    }
  }

  template <class T>
  constexpr int get_bin_count() const {
    return std::is_floating_point_v<T> ? bin_count : 1 << (8 * min_value(sizeof(T), 2));
  }
};

}  // namespace limen
