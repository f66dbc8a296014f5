#include <vector>

#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/primitives.hpp"

namespace limen::cpu {
namespace {

/// Processes a band of rows as one long row, so that even a narrow image fills the vectors. A zero word between rows,
/// which no footprint can cross, represents the pixels outside the border.
void apply_morphology_to_strip(ConstBitMaskView mask, const Footprint& footprint, uint64_t inversion_mask,
                               BitMaskView result, int top, int bottom) {
  const int word_count = mask.size.get_words_per_row();
  const int radius = footprint.radius;
  const size_t stride = word_count + 1;
  const uint64_t last_word_mask = mask.size.get_in_bounds_bits(word_count - 1);
  const auto copy_row = [&](const uint64_t* from, uint64_t* __restrict to) {
    for (int i = 0; i < word_count; ++i) to[i] = from[i] ^ inversion_mask;
    to[word_count - 1] &= last_word_mask;
  };
  const int first = top - radius;
  std::vector<uint64_t> source((bottom + radius - first) * stride);
  for (int y = std::max(first, 0); y < std::min(bottom + radius, mask.size.height); ++y)
    copy_row(mask.get_row(y), &source[(y - first) * stride]);

  const int band_rows = std::max(1, int(512 / stride));
  std::vector<uint64_t> dilated(band_rows * stride + 2);
  std::vector<uint64_t> next(dilated.size());
  for (int y = top; y < bottom; y += band_rows) {
    const int row_count = std::min(band_rows, bottom - y);
    const size_t count = row_count * stride;
    std::ranges::fill(dilated, 0);
    const auto add_row = [&](int dy) {
      const uint64_t* from = &source[(y + dy - first) * stride];
      uint64_t* __restrict sum = dilated.data() + 1;
      for (size_t i = 0; i < count; ++i) sum[i] |= from[i];
    };
    const auto dilate_horizontally = [&](int shift) {
      const uint64_t* from = dilated.data();
      uint64_t* __restrict to = next.data() + 1;
      for (size_t i = 0; i < count; ++i) to[i] = dilate_word(from[i], from[i + 1], from[i + 2], shift);
      dilated.swap(next);
    };
    footprint.run_dilation(add_row, dilate_horizontally);
    for (int row = 0; row < row_count; ++row) copy_row(&dilated[1 + row * stride], result.get_row(y + row));
  }
}

}  // namespace

BitMask WindowOpsImpl::apply_morphology(const BitMask& mask, const Footprint& footprint, MorphOp operation) {
  BitMask result(mask.get_backend(), mask.get_size());
  parallel_for_strips(mask.get_size(), 256, [&](int top, int bottom) {
    apply_morphology_to_strip(mask.get_view(), footprint, get_inversion_mask(operation), result.get_view(), top,
                              bottom);
  });
  return result;
}

}  // namespace limen::cpu
