#pragma once

#include "gpu/kernels/object/run_keys.hpp"

// Functors that put a short list of runs over a label map.
namespace limen {

/// Sets the pixels of one run in a mask that starts clear.
struct DrawRun {
  const Run* runs;
  /// Sets only the run's first pixel and the one after its last.
  bool draws_ends;
  BitMaskView mask;

  LIMEN_HOST_DEVICE void draw_span(int y, int begin, int end) const {
    for (int word = begin / word_bits; word * word_bits < end; ++word) {
      const int left = word * word_bits;
      set_atomic_bits(mask.get_row(y)[word],
                      make_bit_range(max_value(begin - left, 0), min_value(end - 1 - left, word_bits - 1)));
    }
  }

  LIMEN_HOST_DEVICE void operator()(size_t index) const {
    const Run run = runs[index];
    draw_span(run.y, run.begin, draws_ends ? run.begin + 1 : run.end);
    if (draws_ends && run.end < mask.size.width) draw_span(run.y, run.end, run.end + 1);
  }
};

/// The key of the run of `runs` that has the pixel, or else that of `base`.
struct OverlayKeys {
  ObjectKeys base;
  ConstBitMaskView run_mask;
  const Run* runs;
  const uint32_t* run_keys;
  uint32_t run_count;

  LIMEN_HOST_DEVICE uint64_t operator()(int x, int y) const {
    if (!run_mask(x, y)) return base(x, y);
    uint32_t first = 0;
    for (uint32_t end = run_count; end - first > 1;) {
      const uint32_t middle = first + (end - first) / 2;
      const bool starts_before = runs[middle].y < y || (runs[middle].y == y && runs[middle].begin <= x);
      (starts_before ? first : end) = middle;
    }
    return run_keys[first];
  }
};

}  // namespace limen
