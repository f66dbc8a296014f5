#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/primitives.hpp"

namespace limen::cuda {
namespace {

/// A warp's first and last threads compute only the halo words for their neighbours.
constexpr int words_per_warp = warp_size - 2;

/// A thread dilates one word, and exchanges its boundary bits with the adjacent threads by warp shuffles.
__global__ void apply_morphology_kernel(ConstBitMaskView mask, const __grid_constant__ Footprint footprint,
                                        uint64_t inversion_mask, BitMaskView result) {
  const int word_count = mask.size.get_words_per_row();
  const int lane = int(threadIdx.x % warp_size);
  const int index = int(get_thread_index() / warp_size) * words_per_warp + lane - 1;
  const bool is_in_range = index >= 0 && index < int(mask.size.get_word_count());
  const int y = is_in_range ? index / word_count : -2 * Footprint::max_radius;
  const int word = is_in_range ? index - y * word_count : 0;
  const uint64_t in_bounds_bits = mask.size.get_in_bounds_bits(word);

  uint64_t dilated = 0;
  const auto add_row = [&](int dy) {
    if (unsigned(y + dy) < unsigned(mask.size.height))
      dilated |= (mask.data[index + dy * word_count] ^ inversion_mask) & in_bounds_bits;
  };
  const auto dilate_horizontally = [&](int shift) {
    // No shift exceeds 32, so half a word from either side is enough.
    const uint32_t left = __shfl_up_sync(full_warp_mask, uint32_t(dilated >> 32), 1);
    const uint32_t right = __shfl_down_sync(full_warp_mask, uint32_t(dilated), 1);
    const bool has_left = word > 0 && lane > 0;
    const bool has_right = word + 1 < word_count && lane + 1 < warp_size;
    dilated = dilate_word(has_left ? uint64_t{left} << 32 : 0, dilated, has_right ? right : 0, shift);
  };
  footprint.run_dilation(add_row, dilate_horizontally);
  if (is_in_range && lane > 0 && lane <= words_per_warp)
    result.data[index] = (dilated ^ inversion_mask) & in_bounds_bits;
}

}  // namespace

BitMask WindowOpsImpl::apply_morphology(const BitMask& mask, const Footprint& footprint, MorphOp operation) {
  BitMask result(mask.get_backend(), mask.get_size());
  launch_kernel(
      apply_morphology_kernel,
      LaunchConfig::make_for_items(divide_rounding_up(mask.get_size().get_word_count(), words_per_warp) * warp_size),
      mask.get_view(), footprint, get_inversion_mask(operation), result.get_view());
  return result;
}

}  // namespace limen::cuda
