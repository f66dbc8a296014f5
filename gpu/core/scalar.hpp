#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "gpu/core/portable.hpp"

namespace limen {

/// By value, unlike std::min and std::max, so that device code may pass constants and loops vectorise.
template <class T>
constexpr T min_value(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
constexpr T max_value(T a, std::type_identity_t<T> b) {
  return b > a ? b : a;
}

/// NaN becomes `low`.
template <class T>
constexpr T clamp_value(T value, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  return min_value(max_value(low, value), high);
}

/// Reflects any index into [0, size) without repeating the edge: ... 2 1 | 0 1 2 3 | 2 1 ...
constexpr int mirror_index(int index, int size) {
  const int period = 2 * (size - 1);
  if (index < 0) index = -index;
  if (index < size) return index;
  if (index > period) index = period == 0 ? 0 : index % period;
  return index < size ? index : period - index;
}

LIMEN_HOST_DEVICE inline int count_set_bits(uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return std::popcount(word);
#endif
}

/// The position of the lowest set bit of a word that is not zero.
LIMEN_HOST_DEVICE inline int find_lowest_set_bit(uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

/// A word with bits `first` to `last` inclusive set.
constexpr uint64_t make_bit_range(int first, int last) {
  return (~uint64_t{0} << first) & (~uint64_t{0} >> (63 - last));
}

template <class To, class From>
LIMEN_HOST_DEVICE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

/// Rounds to the nearest value representable in T, with ties rounded up. NaN becomes 0.
template <class T>
LIMEN_HOST_DEVICE T round_to_type(float value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    // Positive floats have the same order as their bit patterns. A float clamp would vectorise into many mask
    // operations.
    constexpr float type_max = std::numeric_limits<T>::max();
    return T(int(bit_cast<float>(min_value(bit_cast<int>(max_value(0.F, value + 0.5F)), bit_cast<int>(type_max)))));
  }
}

/// An unsigned integer with the same sort order as the pixel value.
template <class T>
LIMEN_HOST_DEVICE uint32_t encode_order_key(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = bit_cast<uint32_t>(value);
    return bits ^ (uint32_t(int(bits) >> 31) | 0x80000000U);
  } else {
    return value;
  }
}

template <class T>
LIMEN_HOST_DEVICE T decode_order_key(uint32_t key) {
  if constexpr (std::is_floating_point_v<T>) {
    return bit_cast<float>(key ^ (uint32_t(int(~key) >> 31) | 0x80000000U));
  } else {
    return T(key);
  }
}

}  // namespace limen
