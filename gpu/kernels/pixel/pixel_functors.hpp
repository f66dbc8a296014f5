#pragma once

#include "gpu/core/value_range.hpp"
#include "gpu/core/views.hpp"

// Per-element functors and accumulators for PixelOps. An accumulator is empty when default-constructed, and has
// add_value() and merge_accumulator().
namespace limen {

struct InvertWord {
  ConstBitMaskView mask;
  BitMaskView inverted;

  constexpr void operator()(int word, int y) const {
    inverted.get_row(y)[word] = ~mask.get_row(y)[word] & mask.size.get_in_bounds_bits(word);
  }
};

template <class T>
struct ReplaceOutside {
  ImageView<const T> image;
  ConstBitMaskView keep_mask;
  T value;
  ImageView<T> result;

  constexpr void operator()(int x, int y) const {
    const T pixel = image(x, y);
    result(x, y) = keep_mask(x, y) ? pixel : value;
  }
};

struct BitToPixel {
  ConstBitMaskView mask;
  ImageView<float> image;

  constexpr void operator()(int x, int y) const { image(x, y) = mask(x, y) ? 1 : 0; }
};

struct SetBitCounter {
  uint64_t count = 0;

  LIMEN_HOST_DEVICE void add_value(uint64_t word) { count += count_set_bits(word); }
  constexpr void merge_accumulator(SetBitCounter other, auto merge_policy) {
    merge_policy.merge_sum(count, other.count);
  }
};

template <class T>
struct MinMaxAccumulator {
  using Key = std::conditional_t<std::is_floating_point_v<T>, uint32_t, T>;

  Key low = std::numeric_limits<Key>::max();
  Key high = 0;
  uint32_t has_fraction = 0;

  LIMEN_HOST_DEVICE void add_value(T pixel) {
    low = min_value(low, Key(encode_order_key(pixel)));
    high = max_value(high, Key(encode_order_key(pixel)));
    if constexpr (std::is_floating_point_v<T>) has_fraction |= uint32_t(std::trunc(pixel) != pixel);
  }

  constexpr void merge_accumulator(MinMaxAccumulator other, auto merge_policy) {
    merge_policy.merge_min(low, other.low);
    merge_policy.merge_max(high, other.high);
    merge_policy.merge_max(has_fraction, other.has_fraction);
  }

  ValueRange get_range() const {
    if (low > high) return {};
    return {float(decode_order_key<T>(low)), float(decode_order_key<T>(high)), has_fraction == 0};
  }
};

}  // namespace limen
