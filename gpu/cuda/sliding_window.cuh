#pragma once

#include <algorithm>

#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/packs.cuh"
#include "gpu/kernels/window/window_sums.hpp"

// Window sums at a cost nearly independent of the radius. A block iterates down a strip with each column's sum in a
// register. For each row it writes the prefix sums of those to shared memory; a window sum is the difference of two
// prefix sums.
namespace limen::cuda {

/// Columns per thread: one byte of a mask.
inline constexpr int window_lanes = 8;

/// The partition of an image into strips, one per block.
struct StripLayout {
  /// Columns read on each side of those written.
  int margin;
  int columns;
  int rows;
};

template <class Word>
__device__ WindowSums<Word> shuffle_sums_up(WindowSums<Word> sums, int distance) {
  return {__shfl_up_sync(full_warp_mask, sums.values, distance),
          __shfl_up_sync(full_warp_mask, sums.squares, distance)};
}

/// The exclusive prefix sum of `thread_sum` over the threads of the block.
template <int Threads, class Word>
__device__ WindowSums<Word> compute_block_prefix(WindowSums<Word> thread_sum) {
  __shared__ WindowSums<Word> warp_totals[Threads / warp_size];
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  WindowSums<Word> total = thread_sum;
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const WindowSums<Word> shifted = shuffle_sums_up(total, distance);
    if (lane >= distance) total = total + shifted;
  }
  if (lane == warp_size - 1) warp_totals[warp] = total;
  __syncthreads();
#pragma unroll
  for (int other = 0; other + 1 < Threads / warp_size; ++other) {
    if (other < warp) total = total + warp_totals[other];
  }
  return total - thread_sum;
}

/// The vertical sums of one thread's columns.
template <class T, class Word>
class ColumnSums {
 public:
  struct Row {
    Pack<T, window_lanes> pixels;
    uint32_t valid_bits;
  };

  __device__ ColumnSums(ImageView<const T> image, const Window& window, int x)
      : image_(image), window_(window), columns_(x, image.size.width) {}

  __device__ Row load_row(int unmirrored_y) const {
    const int y = mirror_index(unmirrored_y, image_.size.height);
    return {columns_.load_pack(image_.get_row(y)),
            WindowSums<Word>::has_count ? columns_.load_mask_bits(window_.valid, y) : ~0U};
  }

  template <int Sign>
  __device__ void update_sums(const Row& row) {
#pragma unroll
    for (int i = 0; i < window_lanes; ++i) {
      const auto pixel =
          WindowSums<Word>::make_pixel_sums(window_.quantizer.encode_pixel(row.pixels[i]), (row.valid_bits >> i) & 1);
      sums[i] = Sign > 0 ? sums[i] + pixel : sums[i] - pixel;
    }
  }

  WindowSums<Word> sums[window_lanes] = {};

 private:
  ImageView<const T> image_;
  const Window& window_;
  MirroredColumns<T, window_lanes> columns_;
};

/// Calls `sink(x, y, stats)` with the statistics of `window_lanes` pixels starting at (x, y), including the row
/// padding.
template <int Threads, class T, class Word, class Sink>
__global__ void __launch_bounds__(Threads)
    slide_window_kernel(ImageView<const T> image, const __grid_constant__ Window window, StripLayout strips,
                        Sink sink) {
  // Column c of the block is at [c % lanes][c / lanes], so that a warp's reads and writes are consecutive.
  WindowSums<Word>* totals = get_shared_memory<WindowSums<Word>>() + threadIdx.x;
  const auto get_total = [&](int offset) -> WindowSums<Word>& {
    return totals[(offset & 7) * Threads + (offset >> 3)];
  };

  const int radius = window.radius;
  const int column = int(threadIdx.x) * window_lanes - strips.margin;
  const int x = int(blockIdx.x) * strips.columns + column;
  const int top = int(blockIdx.y) * strips.rows;
  const int bottom = min_value(top + strips.rows, image.size.height);
  const bool writes_output = column >= 0 && column < strips.columns && x < image.size.get_pitch();

  ColumnSums<T, Word> columns(image, window, x < image.size.get_pitch() + strips.margin ? x : 0);
#pragma unroll 4
  for (int y = top - radius; y <= top + radius; ++y) columns.template update_sums<+1>(columns.load_row(y));

  for (int y = top; y < bottom; ++y) {
    // Loaded now and used last, to hide their latency.
    const auto entering = columns.load_row(y + radius + 1);
    const auto leaving = columns.load_row(y - radius);
    const auto pixels = Pack<T, window_lanes>::load_aligned_values(&image(writes_output ? x : 0, y));

    WindowSums<Word> thread_sum{};
#pragma unroll
    for (int i = 0; i < window_lanes; ++i) thread_sum = thread_sum + columns.sums[i];
    WindowSums<Word> total = compute_block_prefix<Threads>(thread_sum);
#pragma unroll
    for (int i = 0; i < window_lanes; ++i) get_total(i) = total = total + columns.sums[i];
    __syncthreads();

    if (writes_output) {
      WindowStats stats[window_lanes];
#pragma unroll
      for (int i = 0; i < window_lanes; ++i) {
        stats[i] = (get_total(i + radius) - get_total(i - radius - 1)).compute_stats(pixels[i], window);
      }
      sink(x, y, stats);
    }
    columns.template update_sums<+1>(entering);
    columns.template update_sums<-1>(leaving);
  }
}

template <class T, class Sink>
void slide_window(ImageView<const T> image, const Window& window, const Sink& sink) {
  dispatch_sum_type<T>(window, [&]<class Word>(WindowSums<Word>) {
    // A block must span the widest window that its sums allow.
    constexpr int thread_count = WindowSums<Word>::has_count ? 384 : 192;
    const int margin = round_up_to_multiple(window.radius + 1, window_lanes);
    const int pitch = image.size.get_pitch();
    const int strips_per_row = divide_rounding_up(pitch, thread_count * window_lanes - 2 * margin);
    // Launch one wave of resident blocks; more blocks would only repeat the initial summation of each strip.
    const auto kernel = slide_window_kernel<thread_count, T, Word, Sink>;
    const size_t shared_bytes = thread_count * window_lanes * sizeof(WindowSums<Word>);
    const int resident_block_count = get_resident_block_count(kernel, thread_count, shared_bytes);
    const int rows =
        std::max(divide_rounding_up(image.size.height, std::max(resident_block_count / strips_per_row, 1)), 4);
    const StripLayout strips{margin, round_up_to_multiple(divide_rounding_up(pitch, strips_per_row), window_lanes),
                             rows};
    launch_kernel(kernel,
                  {dim3(strips_per_row, divide_rounding_up(image.size.height, rows)), thread_count, shared_bytes},
                  image, window, strips, sink);
  });
}

}  // namespace limen::cuda
