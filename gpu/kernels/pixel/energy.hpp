#pragma once

#include "gpu/core/scalar.hpp"

namespace limen {

/// Separate sums of squares of the positive and the negative values. Values are clamped to `max_magnitude` and
/// truncated to integers, so the result is independent of the summation order.
struct Energy {
  static constexpr float max_magnitude = 32767;

  uint64_t positive_sum = 0;
  uint64_t negative_sum = 0;

  constexpr void add_value(float value) {
    const int truncated = int(clamp_value(value, -max_magnitude, max_magnitude));
    const auto square = uint32_t(truncated * truncated);
    positive_sum += truncated > 0 ? square : 0;
    negative_sum += truncated > 0 ? 0 : square;
  }

  constexpr void merge_accumulator(Energy other, auto merge_policy) {
    merge_policy.merge_sum(positive_sum, other.positive_sum);
    merge_policy.merge_sum(negative_sum, other.negative_sum);
  }
};

}  // namespace limen
