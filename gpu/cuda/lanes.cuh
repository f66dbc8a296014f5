#pragma once

#include "gpu/core/scalar.hpp"

namespace limen::cuda {

/// The pixels packed in one 32-bit register, which a single SIMD instruction compares.
template <class T>
struct Lanes {
  static constexpr int count = 4 / sizeof(T);

  uint32_t bits;

  friend __device__ Lanes min_value(Lanes a, Lanes b) {
    if constexpr (count == 4) return {__vminu4(a.bits, b.bits)};
    if constexpr (count == 2) return {__vminu2(a.bits, b.bits)};
    return {__float_as_uint(fminf(__uint_as_float(a.bits), __uint_as_float(b.bits)))};
  }

  friend __device__ Lanes max_value(Lanes a, Lanes b) {
    if constexpr (count == 4) return {__vmaxu4(a.bits, b.bits)};
    if constexpr (count == 2) return {__vmaxu2(a.bits, b.bits)};
    return {__float_as_uint(fmaxf(__uint_as_float(a.bits), __uint_as_float(b.bits)))};
  }

  /// Loads the pixels that start at pixel `offset` of `row`; `offset` need not be register-aligned.
  static __device__ Lanes load_at_offset(const Lanes* row, int offset) {
    const Lanes* first = row + offset / count;
    const int shift = offset % count * (32 / count);
    return shift == 0 ? *first : Lanes{__funnelshift_r(first[0].bits, first[1].bits, shift)};
  }
};

}  // namespace limen::cuda
