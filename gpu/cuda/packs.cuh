#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

namespace limen::cuda {

/// An image buffer as a flat array of 16-byte packs, each with one validity bit per pixel.
template <class T>
struct PackedImage {
  static constexpr int lanes = 16 / sizeof(T);
  static constexpr uint32_t all_lanes = (1U << lanes) - 1;

  ImageView<const T> image;
  ConstBitMaskView valid;

  constexpr uint32_t get_pack_count() const { return uint32_t(image.size.get_padded_pixel_count() / lanes); }

  __device__ Pack<T, lanes> load_pack(uint32_t pack) const {
    return Pack<T, lanes>::load_aligned_values(image.data + size_t(pack) * lanes);
  }

  __device__ uint32_t get_valid_lanes(uint32_t pack) const {
    if (!valid) return get_in_bounds_lanes(pack);
    constexpr int packs_per_word = word_bits / lanes;
    return uint32_t(valid.data[pack / packs_per_word] >> (pack % packs_per_word * lanes)) & all_lanes;
  }

  __device__ uint32_t get_in_bounds_lanes(uint32_t pack) const {
    const Size size = image.size;
    if (size.width % word_bits == 0) return all_lanes;
    const int x = int(pack % unsigned(size.get_pitch() / lanes)) * lanes;
    return (1U << clamp_value(size.width - x, 0, lanes)) - 1;
  }

  /// Calls `callback(pixel)` for the valid pixels assigned to this thread, with several loads in flight.
  __device__ void visit_thread_pixels(auto&& callback) const {
    constexpr int loads_in_flight = 4;
    const uint32_t stride = gridDim.x * blockDim.x;
    const uint32_t count = get_pack_count();
    for (uint32_t first = blockIdx.x * blockDim.x + threadIdx.x; first < count; first += loads_in_flight * stride) {
      Pack<T, lanes> loaded[loads_in_flight];
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i) loaded[i] = load_pack(min_value(first + i * stride, count - 1));
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i) {
        const uint32_t pack = first + i * stride;
        const uint32_t bits = pack < count ? get_valid_lanes(pack) : 0;
        if (bits == all_lanes) {
#pragma unroll
          for (int lane = 0; lane < lanes; ++lane) callback(loaded[i][lane]);
        } else if (bits != 0) {
#pragma unroll
          for (int lane = 0; lane < lanes; ++lane) {
            if ((bits >> lane) & 1) callback(loaded[i][lane]);
          }
        }
      }
    }
  }
};

/// Reads `Count` adjacent pixels of any row, mirrored at the border. Uses a single load if all are in bounds.
template <class T, int Count>
class MirroredColumns {
 public:
  /// `x` is a multiple of Count.
  __device__ MirroredColumns(int x, int width) : is_in_bounds_(x >= 0 && x + Count <= width) {
#pragma unroll
    for (int i = 0; i < Count; ++i) columns_[i] = is_in_bounds_ ? x + i : mirror_index(x + i, width);
  }

  __device__ bool is_in_bounds() const { return is_in_bounds_; }

  __device__ Pack<T, Count> load_pack(const T* row) const {
    if (is_in_bounds_) return Pack<T, Count>::load_aligned_values(row + columns_[0]);
    Pack<T, Count> pack;
#pragma unroll
    for (int i = 0; i < Count; ++i) pack[i] = row[columns_[i]];
    return pack;
  }

  /// The mask bits at the same columns, least significant first; all set if `mask` is null.
  __device__ uint32_t load_mask_bits(ConstBitMaskView mask, int y) const {
    if (!mask) return ~0U;
    if (is_in_bounds_) return uint32_t(mask.get_row(y)[columns_[0] / word_bits] >> (columns_[0] % word_bits));
    uint32_t gathered = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) gathered |= uint32_t(mask(columns_[i], y)) << i;
    return gathered;
  }

 private:
  bool is_in_bounds_;
  int columns_[Count];
};

}  // namespace limen::cuda
