#pragma once

#include "gpu/core/array.hpp"
#include "gpu/cuda/bit_planes.cuh"
#include "gpu/ops/window_ops.hpp"

// Medians of large windows on integer pixels. A tile has few distinct medians, so its windows share one bisection: a
// block tests one level per iteration, and counts the pixels at or below it for all windows at once.
namespace limen::cuda::bisection {

/// Each thread holds one input row of the tile in registers.
inline constexpr int warp_count = 5;
inline constexpr int thread_count = warp_count * warp_size;
inline constexpr int word_count = 5;
inline constexpr int windows_per_thread = 8;
/// A tile is a warp wide.
inline constexpr int tile_rows = warp_count * windows_per_thread;
static_assert(tile_rows + 2 * max_median_radius <= thread_count &&
              warp_size + 2 * max_median_radius <= word_count * warp_size);

/// The selected pixels of a row: their count in the first window, and the bits that leave and enter as the window moves
/// right.
struct alignas(16) RowSelection {
  uint32_t count, leaving, entering;
};

template <int Bits>
struct Row {
  uint32_t valid[word_count];
  uint32_t bit_planes[Bits][word_count];

  __device__ Row(BitPlanes planes, int column, int row) {
#pragma unroll
    for (int word = 0; word < word_count; ++word) {
      const auto read_plane = [&](int plane) {
        return *planes.get_word_address(plane, min_value(column + word, planes.column_count - 1),
                                        min_value(row, planes.row_count - 1));
      };
      valid[word] = read_plane(0);
#pragma unroll
      for (int bit = 0; bit < Bits; ++bit) bit_planes[bit][word] = bit < planes.bit_count ? read_plane(bit + 1) : 0;
    }
  }

  __device__ RowSelection select_up_to_level(uint32_t level, int side) const {
    uint32_t selected[word_count];
#pragma unroll
    for (int word = 0; word < word_count; ++word) {
      uint32_t at_most_level = ~0U;
#pragma unroll
      for (int bit = 0; bit < Bits; ++bit) {
        const uint32_t level_bit_mask = -((level >> bit) & 1);
        at_most_level =
            (at_most_level & ~bit_planes[bit][word]) | (level_bit_mask & (at_most_level | ~bit_planes[bit][word]));
      }
      selected[word] = at_most_level & valid[word];
    }
    RowSelection result{0, selected[0], 0};
#pragma unroll
    for (int word = 0; word + 1 < word_count; ++word) {
      if (word < side / warp_size) result.count += __popc(selected[word]);
      if (word != side / warp_size) continue;
      result.count += __popc(selected[word] & ((1U << side % warp_size) - 1));
      result.entering = __funnelshift_r(selected[word], selected[word + 1], side);
    }
    return result;
  }
};

/// Tests at most `max_iterations` levels per tile, and records in `converged` whether all its medians were found.
template <class T>
__global__ void __launch_bounds__(thread_count)
    bisect_medians_kernel(BitPlanes planes, int side, int max_iterations, uint8_t* converged, ImageView<T> result) {
  constexpr uint32_t no_level = ~0U;
  __shared__ RowSelection selected[thread_count];
  /// For each column of windows, the prefix sums over the rows of each warp.
  __shared__ uint16_t sums[thread_count][warp_size];
  __shared__ uint32_t next_levels[warp_count];
  const int lane = int(threadIdx.x % warp_size);
  const int warp = int(threadIdx.x / warp_size);
  const int column_count = divide_rounding_up(result.size.width, warp_size);
  const int column = int(blockIdx.x % column_count);
  const int top = int(blockIdx.x / column_count) * tile_rows;
  const Row<8 * sizeof(T)> row(planes, column, top + int(threadIdx.x));

  // The first level selects every valid pixel, which gives each window its pixel count and so its median rank.
  const uint32_t max_level = (1U << planes.bit_count) - 1;
  uint32_t half_counts[windows_per_thread];
  uint32_t low[windows_per_thread];
  uint32_t high[windows_per_thread];
  uint32_t level = max_level;
  for (int iteration = 0; level != no_level && iteration < max_iterations; ++iteration) {
    if (warp * warp_size < tile_rows + side) {
      selected[threadIdx.x] = row.select_up_to_level(level, side);
      __syncwarp();
      const uint32_t lower_lanes_mask = (1U << lane) - 1;
      uint32_t sum = 0;
#pragma unroll
      for (int i = 0; i < warp_size; ++i) {
        const RowSelection selection = selected[warp * warp_size + i];
        sum += selection.count + __popc(selection.entering & lower_lanes_mask) -
               __popc(selection.leaving & lower_lanes_mask);
        sums[warp * warp_size + i][lane] = uint16_t(sum);
      }
    }
    __syncthreads();

    uint32_t next = no_level;
#pragma unroll
    for (int i = 0; i < windows_per_thread; ++i) {
      const int first = warp * windows_per_thread + i;
      const int last = first + side - 1;
      uint32_t count = sums[last][lane] - (first % warp_size != 0 ? sums[first - 1][lane] : 0);
      for (int end = first | (warp_size - 1); end < last; end += warp_size) count += sums[end][lane];
      if (iteration == 0) half_counts[i] = (count + 1) / 2, low[i] = 0, high[i] = max_level;
      if (count >= half_counts[i]) {
        high[i] = min_value(high[i], level);
      } else {
        low[i] = max_value(low[i], level + 1);
      }
      if (low[i] < high[i]) next = min_value(next, (low[i] + high[i]) / 2);
    }
    for (int mask = 1; mask < warp_size; mask *= 2) next = min_value(next, __shfl_xor_sync(full_warp_mask, next, mask));
    if (lane == 0) next_levels[warp] = next;
    __syncthreads();
    level = no_level;
    for (const uint32_t other : next_levels) level = min_value(level, other);
  }

  if (threadIdx.x == 0) converged[blockIdx.x] = level == no_level;
#pragma unroll
  for (int i = 0; i < windows_per_thread; ++i) {
    const int y = top + warp * windows_per_thread + i;
    if (y < result.size.height) result(column * warp_size + lane, y) = T(planes.common_prefix | low[i]);
  }
}

/// Returns one flag per tile, set if the bisection converged.
template <class T>
Array<uint8_t> bisect_tile_medians(Backend& backend, BitPlanes planes, int side, int max_iterations,
                                   ImageView<T> result) {
  Array<uint8_t> converged(backend, size_t(divide_rounding_up(result.size.width, warp_size)) *
                                        divide_rounding_up(result.size.height, tile_rows));
  launch_kernel(bisect_medians_kernel<T>, {unsigned(converged.get_size()), thread_count}, planes, side, max_iterations,
                converged.get_data(), result);
  return converged;
}

}  // namespace limen::cuda::bisection
