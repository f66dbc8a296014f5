#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"
#include "gpu/cuda/launch.cuh"

namespace limen::cuda {

/// The image with mirrored margins. Plane 0 marks the valid pixels, plane b + 1 holds bit b.
struct BitPlanes {
  uint32_t* data;
  int column_count;
  int row_count;
  int bit_count;
  /// The bits above `bit_count`, which are equal in all pixels.
  uint32_t common_prefix;

  /// Each plane is stored in column-major order of words.
  constexpr uint32_t* get_word_address(int plane, int column, int row) const {
    return data + (size_t(plane) * column_count + column) * row_count + row;
  }
};

template <class T>
__global__ void slice_bit_planes_kernel(ImageView<const T> image, ConstBitMaskView valid, int radius,
                                        BitPlanes planes) {
  const int lane = threadIdx.x % warp_size;
  const size_t warp = size_t(blockIdx.x) * (blockDim.x / warp_size) + threadIdx.x / warp_size;
  const int column = int(warp / planes.row_count);
  const int row = int(warp % planes.row_count);
  if (column >= planes.column_count) return;
  const int x = mirror_index(column * warp_size + lane - radius, image.size.width);
  const int y = mirror_index(row - radius, image.size.height);
  const uint64_t plane_bits = uint64_t{encode_order_key(image(x, y))} << 1 | uint64_t{valid.is_valid_pixel(x, y)};
  for (int plane = 0; plane <= planes.bit_count; ++plane) {
    const uint32_t word = __ballot_sync(full_warp_mask, (plane_bits >> plane) & 1);
    if (lane == 0) *planes.get_word_address(plane, column, row) = word;
  }
}

}  // namespace limen::cuda
