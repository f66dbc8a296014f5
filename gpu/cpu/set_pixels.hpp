#pragma once

#include <vector>

#include "gpu/core/bit_mask.hpp"
#include "gpu/kernels/numeric/append_buffer.hpp"

// Loops over the set pixels of a mask; executor.hpp documents them.
namespace limen::cpu {

/// The hardware prefetcher cannot predict object positions, but most objects continue in the following rows.
inline constexpr int prefetch_row_offset = 3;

/// Probes `lanes` pixels at a time, skipping groups with no set pixel.
template <class Functor>
void collect_strip_items(ConstBitMaskView mask, const Functor functor, AppendBuffer<typename Functor::Item> buffer,
                         int top, int bottom) {
  constexpr int lanes = 16;
  std::vector<typename Functor::Item> pending_items;
  for (int y = top; y < bottom; ++y) {
    for (int word = 0; word < mask.size.get_words_per_row(); ++word) {
      for (uint64_t remaining_bits = mask.get_row(y)[word]; remaining_bits != 0;) {
        const int shift = find_lowest_set_bit(remaining_bits) & -lanes;
        const uint32_t bits = uint16_t(remaining_bits >> shift);
        remaining_bits ^= uint64_t{bits} << shift;
        const int left = word * word_bits + shift;
        const uint32_t prefetch_index =
            uint32_t(min_value(y + prefetch_row_offset, mask.size.height - 1)) * mask.size.get_pitch() + left;
        for (const void* memory : functor.get_prefetch_addresses(prefetch_index)) __builtin_prefetch(memory);
        uint32_t item_masks[lanes];
        if (y > 0 && y + 1 < mask.size.height && left > 0 && left + lanes < mask.size.width) {
#pragma GCC ivdep
          LIMEN_LANES
          for (int i = 0; i < lanes; ++i) item_masks[i] = functor.template probe_pixel<true>(left + i, y);
        } else {
          for (int i = 0; i < lanes; ++i)
            item_masks[i] = (bits >> i) & 1 ? functor.template probe_pixel<false>(left + i, y) : 0;
        }
        uint32_t hits = 0;
        LIMEN_LANES
        for (int i = 0; i < lanes; ++i) hits |= uint32_t{item_masks[i] != 0} << i;
        for (hits &= bits; hits != 0; hits &= hits - 1) {
          const int i = find_lowest_set_bit(hits);
          for (uint32_t items = item_masks[i]; items != 0; items &= items - 1) {
            pending_items.push_back(functor.make_item(left + i, y, find_lowest_set_bit(items)));
          }
        }
      }
    }
    // Append in batches, to limit contention on the buffer's counter.
    if (pending_items.size() < 1024 && y + 1 < bottom) continue;
    for (uint64_t slot = buffer.reserve_slots(pending_items.size()); const auto& item : pending_items)
      buffer.store_item(slot++, item);
    pending_items.clear();
  }
}

void compress_links(const BitMask& mask, uint32_t* links);

}  // namespace limen::cpu
