#pragma once

#include "gpu/cuda/bisected_median.cuh"
#include "gpu/ops/pixel_ops.hpp"
#include "gpu/ops/window_ops.hpp"

// A median filter for any radius, pixel type and validity mask. The image is split into bit planes, so that one
// instruction processes 32 pixels. From the most significant bit down, a thread counts the zeros among its window's
// candidates and retains the partition that contains the median.
namespace limen::cuda {

/// A window is split across threads so that its candidates stay in registers: each thread holds one word of every row.
constexpr int get_threads_per_window(int side) { return divide_rounding_up(side, warp_size); }

/// Handles windows with `side` <= `Side`. Skips the tiles flagged in `converged`, which may be null.
template <int Side, class T>
__global__ void __launch_bounds__(128)
    compute_sliced_median_kernel(BitPlanes planes, int side, const uint8_t* converged, ImageView<T> result) {
  constexpr int threads_per_window = get_threads_per_window(Side);
  constexpr int pixels_per_warp = warp_size / threads_per_window;
  const int column_count = divide_rounding_up(result.size.width, warp_size);
  const int column = int(blockIdx.x % column_count);
  const int y = int(blockIdx.x / column_count * (blockDim.y / threads_per_window) + threadIdx.y / threads_per_window);
  if (y >= result.size.height || (converged && converged[y / bisection::tile_rows * column_count + column] != 0))
    return;
  const int word = int(threadIdx.x) / pixels_per_warp;
  const int shift = int(threadIdx.y % threads_per_window * pixels_per_warp + threadIdx.x % pixels_per_warp);

  uint32_t candidates[Side];
  const auto visit_window_rows = [&](int plane, auto&& callback) {
    const uint32_t* low = planes.get_word_address(plane, column + word, y);
    const uint32_t* high = low + planes.row_count;
#pragma unroll
    for (int row = 0; row < Side; ++row) callback(candidates[row], __funnelshift_r(low[row], high[row], shift), row);
  };
  const auto sum_over_window = [](int partial) {
    for (int lane = pixels_per_warp; lane < warp_size; lane *= 2)
      partial += __shfl_xor_sync(full_warp_mask, partial, lane);
    return partial;
  };

  int count = 0;
  const auto window_mask = uint32_t((uint64_t{1} << clamp_value(side - warp_size * word, 0, warp_size)) - 1);
  visit_window_rows(0, [&](uint32_t& candidate_bits, uint32_t valid, int row) {
    candidate_bits = row < side ? valid & window_mask : 0;
    count += __popc(candidate_bits);
  });
  int rank = (sum_over_window(count) - 1) / 2;
  uint32_t key = planes.common_prefix;
  for (int bit = planes.bit_count - 1; bit >= 0; --bit) {
    int zero_count = 0;
    visit_window_rows(
        bit + 1, [&](uint32_t candidate_bits, uint32_t ones, int) { zero_count += __popc(candidate_bits & ~ones); });
    zero_count = sum_over_window(zero_count);
    // A plane of this size does not fit the remaining registers, so force a reload.
    if constexpr (Side > 64) asm volatile("" ::: "memory");
    const bool is_one = rank >= zero_count;
    rank -= is_one ? zero_count : 0;
    key |= uint32_t{is_one} << bit;
    visit_window_rows(bit + 1, [&, flip = is_one ? 0 : ~0U](uint32_t& candidate_bits, uint32_t ones, int) {
      candidate_bits &= ones ^ flip;
    });
  }
  if (word == 0) result(column * warp_size + shift, y) = decode_order_key<T>(key);
}

template <class T>
void compute_sliced_median(const Image<T>& image, const BitMask& valid, int radius, ImageView<T> result) {
  const ValueRange range = image.get_backend().get_pixel_ops().compute_value_range(image, valid);
  const uint32_t low = encode_order_key(T(range.low));
  const int bit_count = std::bit_width(low ^ encode_order_key(T(range.high)));
  const int side = 2 * radius + 1;
  const Size size = image.get_size();
  // Pad for `max_window_side`: a kernel reads all rows and words of its compile-time `Side`.
  const int max_window_side = side <= 63 ? 63 : 2 * max_median_radius + 1;
  BitPlanes planes{nullptr, divide_rounding_up(size.width, warp_size) + get_threads_per_window(max_window_side),
                   size.height + max_window_side, bit_count, uint32_t(uint64_t{low} >> bit_count << bit_count)};
  const size_t word_count = size_t(planes.column_count) * planes.row_count;
  Array<uint32_t> storage(image.get_backend(), word_count * (bit_count + 1));
  planes.data = storage.get_data();
  launch_kernel(slice_bit_planes_kernel<T>, LaunchConfig::make_for_items(word_count * warp_size), image.get_view(),
                valid.get_view(), radius, planes);

  Array<uint8_t> converged;
  if constexpr (std::is_integral_v<T>) {
    // This many bisection iterations cost nearly as much as computing each window's median separately.
    const int max_iterations = max_window_side * max_window_side / 14;
    if (side > 31)
      converged = bisection::bisect_tile_medians(image.get_backend(), planes, side, max_iterations, result);
  }
  const auto kernel = side <= 7    ? compute_sliced_median_kernel<7, T>
                      : side <= 15 ? compute_sliced_median_kernel<15, T>
                      : side <= 31 ? compute_sliced_median_kernel<31, T>
                      : side <= 63 ? compute_sliced_median_kernel<63, T>
                                   : compute_sliced_median_kernel<2 * max_median_radius + 1, T>;
  constexpr int warp_count = 4;
  const int rows_per_block = side <= 31 ? warp_count : warp_count / get_threads_per_window(max_window_side);
  launch_kernel(kernel,
                {unsigned(divide_rounding_up(size.width, warp_size) * divide_rounding_up(size.height, rows_per_block)),
                 dim3(warp_size, warp_count)},
                planes, side, converged.get_data(), result);
}

}  // namespace limen::cuda
