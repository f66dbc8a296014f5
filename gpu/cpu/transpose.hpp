#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "gpu/cpu/parallel.hpp"
#include "gpu/kernels/resample/warping.hpp"

namespace limen::cpu {

/// Transposes a square of as many rows as a 16-byte vector has elements.
template <class T>
void transpose_block(const T* source, ptrdiff_t source_pitch, T* result, ptrdiff_t result_pitch) {
  constexpr size_t side = 16 / sizeof(T);
  constexpr int round_count = std::countr_zero(side);
  using Vector [[gnu::vector_size(16)]] = T;
  const auto interleave = []<size_t Start, size_t... I>(Vector a, Vector b, std::index_sequence<I...>) -> Vector {
    return __builtin_shufflevector(a, b, (Start + I / 2 + I % 2 * side)...);
  };
  Vector rows[side];
  for (size_t i = 0; i < side; ++i) std::memcpy(&rows[i], source + ptrdiff_t(i) * source_pitch, sizeof(Vector));
#pragma GCC unroll 4
  for (int round = 0; round < round_count; ++round) {
    Vector shuffled[side];
#pragma GCC unroll 8
    for (size_t i = 0; i < side / 2; ++i) {
      shuffled[2 * i] =
          interleave.template operator()<0>(rows[i], rows[i + side / 2], std::make_index_sequence<side>());
      shuffled[2 * i + 1] =
          interleave.template operator()<side / 2>(rows[i], rows[i + side / 2], std::make_index_sequence<side>());
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < side; ++i) rows[i] = shuffled[i];
  }
  for (size_t i = 0; i < side; ++i) std::memcpy(result + ptrdiff_t(i) * result_pitch, &rows[i], sizeof(Vector));
}

/// Gives the result of `functor`, whose `y_stride` is 1 or -1, for each pack.
template <class T, int Side>
void transpose_pixels(const PermutePixels<T, Side>& functor) {
  constexpr int block_side = 16 / sizeof(T);
  const Size size = functor.result.size;
  parallel_for_chunks(divide_rounding_up(size.height, Side), 1, [&](size_t begin, size_t end) {
    // Whole cache lines move through these, because rows with a power-of-two pitch evict each other.
    T source_tile[Side][Side];
    T result_tile[Side][Side];
    for (int top = int(begin) * Side; top < int(end) * Side; top += Side) {
      for (int left = 0; left < size.width; left += Side) {
        if (left + Side > size.width || top + Side > size.height) {
          for (int y = top; y < std::min(top + Side, size.height); ++y) functor(left, y);
          continue;
        }
        const bool is_reversed = functor.y_stride < 0;
        const T* const first = functor.origin + left * functor.x_stride + (is_reversed ? -(top + Side - 1) : top);
        for (int i = 0; i < Side; ++i)
          std::memcpy(source_tile[i], first + i * functor.x_stride, sizeof(source_tile[i]));
        for (int i = 0; i < Side; i += block_side) {
          for (int j = 0; j < Side; j += block_side)
            transpose_block(&source_tile[i][j], Side, &result_tile[j][i], Side);
        }
        for (int i = 0; i < Side; ++i)
          std::memcpy(&functor.result(left, top + i), result_tile[is_reversed ? Side - 1 - i : i],
                      sizeof(result_tile[i]));
      }
    }
  });
}

}  // namespace limen::cpu
