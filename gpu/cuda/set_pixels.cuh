#pragma once

#include <cub/block/block_scan.cuh>

#include "gpu/core/views.hpp"
#include "gpu/cuda/launch.cuh"
#include "gpu/kernels/numeric/append_buffer.hpp"

// Kernels over the set pixels of a mask; cpu/executor.hpp documents them.
namespace limen::cuda {

/// The pixels assigned to a thread. A warp covers four mask words, so that an empty region needs few threads.
struct ThreadPixels {
  static constexpr int pixels_per_thread = 8;

  static LaunchConfig make_launch_config(ConstBitMaskView mask) {
    return LaunchConfig::make_for_items(divide_rounding_up(mask.size.get_word_count(), pixels_per_thread / 2) *
                                        warp_size);
  }

  static __device__ uint32_t get_pixel_index(int i) {
    return (get_thread_index() / warp_size * pixels_per_thread + i) * warp_size + threadIdx.x % warp_size;
  }

  /// Bit i of the result is the mask bit at get_pixel_index(i).
  static __device__ uint32_t load_mask_bits(ConstBitMaskView mask) {
    uint32_t set_bits = 0;
#pragma unroll
    for (int i = 0; i < pixels_per_thread; ++i) {
      const uint32_t word = get_pixel_index(i) / word_bits;
      if (word < mask.size.get_word_count())
        set_bits |= uint32_t(mask.data[word] >> (get_pixel_index(i) % word_bits) & 1) << i;
    }
    return set_bits;
  }
};

/// Each block reserves all its slots with one atomic addition, to limit contention on the counter.
template <class Functor>
__global__ void collect_items_kernel(ConstBitMaskView mask, Functor functor,
                                     AppendBuffer<typename Functor::Item> buffer) {
  using Scan = cub::BlockScan<uint32_t, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ uint64_t first_slot;
  const uint32_t set_bits = ThreadPixels::load_mask_bits(mask);
  const uint32_t pitch = mask.size.get_pitch();
  uint32_t item_masks[ThreadPixels::pixels_per_thread];
  uint32_t count = 0;
#pragma unroll
  for (int i = 0; i < ThreadPixels::pixels_per_thread; ++i) {
    item_masks[i] = 0;
    if (((set_bits >> i) & 1) == 0) continue;
    const int x = int(ThreadPixels::get_pixel_index(i) % pitch);
    const int y = int(ThreadPixels::get_pixel_index(i) / pitch);
    const bool is_interior = x > 0 && y > 0 && x + 1 < mask.size.width && y + 1 < mask.size.height;
    item_masks[i] = is_interior ? functor.template probe_pixel<true>(x, y) : functor.template probe_pixel<false>(x, y);
    count += __popc(item_masks[i]);
  }
  uint32_t thread_offset = 0;
  uint32_t total = 0;
  Scan(storage).ExclusiveSum(count, thread_offset, total);
  if (total == 0) return;
  if (threadIdx.x == 0) first_slot = buffer.reserve_slots(total);
  __syncthreads();
  uint64_t slot = first_slot + thread_offset;
#pragma unroll
  for (int i = 0; i < ThreadPixels::pixels_per_thread; ++i) {
    for (uint32_t bits = item_masks[i]; bits != 0; bits &= bits - 1) {
      buffer.store_item(slot++, functor.make_item(int(ThreadPixels::get_pixel_index(i) % pitch),
                                                  int(ThreadPixels::get_pixel_index(i) / pitch), __ffs(bits) - 1));
    }
  }
}

}  // namespace limen::cuda
