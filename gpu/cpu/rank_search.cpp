#include "gpu/cpu/rank_search.hpp"

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/rank_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limen::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For 64 positions, sets bit i if (columns[i], rows[i]) lies in the square of size `side` at (left, top).
HWY_INLINE uint64_t get_window_mask(const uint8_t* columns, const uint8_t* rows, uint8_t left, uint8_t top,
                                    uint8_t side) {
  const hn::CappedTag<uint8_t, word_bits> tag;
  uint64_t bits = 0;
  for (size_t lane = 0; lane < word_bits; lane += hn::Lanes(tag)) {
    const auto dx = hn::Sub(hn::LoadU(tag, columns + lane), hn::Set(tag, left));
    const auto dy = hn::Sub(hn::LoadU(tag, rows + lane), hn::Set(tag, top));
    uint64_t part = 0;
    hn::StoreMaskBits(tag, hn::Lt(hn::Max(dx, dy), hn::Set(tag, side)), reinterpret_cast<uint8_t*>(&part));
    bits |= part << lane;
  }
  return bits;
}

/// The position of the set bit that has `skip_count` set bits below it.
HWY_INLINE int find_nth_set_bit(uint64_t bits, int skip_count) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return int(_tzcnt_u64(_pdep_u64(uint64_t{1} << skip_count, bits)));
#else
  for (; skip_count > 0; --skip_count) bits &= bits - 1;
  return find_lowest_set_bit(bits);
#endif
}

/// Each iteration tests 64 ranks for every active window. No branch depends on the pixel values.
void search_windows(RankSearch& search, int top) {
  const uint8_t* const columns = search.columns;
  const uint8_t* const rows = search.rows;
  const int side = search.side;
  const int window_count = search.window_count;
  RankSearch::PerWindow<uint32_t> active_windows;
  RankSearch::PerWindow<uint64_t> window_masks;
  int active_count = 0;
  for (int x = 0; x < window_count; ++x) {
    active_windows[active_count] = x;
    active_count += search.counts[x] > 0;
  }
  while (active_count > 0) {
    const int previous_active_count = active_count;
    active_count = 0;
    for (int i = 0; i < previous_active_count; ++i) {
      const uint32_t x = active_windows[i];
      const int median_rank = (search.counts[x] - 1) >> 1;
      int below_count = search.below_counts[x];
      const int backward_mask = (median_rank - below_count) >> 31;
      const int pivot = search.pivots[x] - (backward_mask & word_bits);
      const uint64_t bits = get_window_mask(columns + pivot, rows + pivot, uint8_t(x), uint8_t(top), uint8_t(side));
      const int set_count = count_set_bits(bits);
      below_count -= backward_mask & set_count;
      const int forward_mask = ~((median_rank - below_count - set_count) >> 31);
      search.pivots[x] = uint16_t(pivot + (forward_mask & word_bits));
      search.below_counts[x] = int16_t(below_count + (forward_mask & set_count));
      window_masks[x] = bits;
      active_windows[active_count] = x;
      active_count += unsigned(median_rank - below_count) >= unsigned(set_count);
    }
  }
  for (int x = 0; x < window_count; ++x) {
    if (search.counts[x] > 0)
      search.medians[x] = uint16_t(
          search.pivots[x] + find_nth_set_bit(window_masks[x], ((search.counts[x] - 1) >> 1) - search.below_counts[x]));
  }
}

}  // namespace limen::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen::cpu {

HWY_EXPORT(search_windows);

void RankSearch::find_medians(int top) { HWY_DYNAMIC_DISPATCH(search_windows)(*this, top); }

}  // namespace limen::cpu
#endif
