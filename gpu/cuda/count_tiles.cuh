#pragma once

#include "gpu/cuda/launch.cuh"
#include "gpu/kernels/numeric/atomics.hpp"
#include "gpu/kernels/pixel/equalisation.hpp"

namespace limen::cuda {

/// One block per band, and one thread per bin.
template <class T>
__global__ void count_tiles_kernel(TileGrid grid, ImageView<const T> image, ConstBitMaskView valid, uint32_t* counts) {
  __shared__ uint32_t block_counts[TileGrid::bin_count];
  block_counts[threadIdx.x] = 0;
  __syncthreads();
  const TileGrid::Band band = grid.get_band(int(blockIdx.x), image.size);
  for (int x = band.left + int(threadIdx.x); x < band.right; x += TileGrid::bin_count) {
#pragma unroll 8
    for (int y = band.top; y < band.bottom; ++y) {
      const int bin = grid.get_bin_index(image(x, y));
      if (valid.is_valid_pixel(x, y)) atomicAdd(&block_counts[bin], 1);
    }
  }
  __syncthreads();
  AtomicMerge::merge_sum(counts[band.tile * TileGrid::bin_count + threadIdx.x], block_counts[threadIdx.x]);
}

}  // namespace limen::cuda
