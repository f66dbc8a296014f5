#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

namespace limen::cpu {

/// Whether any or all pixels of a rectangle are valid. Most rectangles are entirely valid or invalid, and need no
/// per-pixel test.
struct Coverage {
  bool any_valid = true;
  bool all_valid = true;

  /// Tests the rectangle of `size` at (left, top), expanded by `margin` and clipped to the image.
  Coverage(ConstBitMaskView valid, int left, int top, Size size, int margin) {
    if (!valid) return;
    const int first = max_value(left - margin, 0);
    const int last = min_value(left + size.width + margin, valid.size.width) - 1;
    const int bottom = min_value(top + size.height + margin, valid.size.height);
    uint64_t set_bits = 0;
    uint64_t clear_bits = 0;
    for (int word = first / word_bits; word <= last / word_bits; ++word) {
      const uint64_t span_mask =
          make_bit_range(max_value(first - word * word_bits, 0), min_value(last - word * word_bits, 63));
      for (int y = max_value(top - margin, 0); y < bottom; ++y) {
        set_bits |= valid.get_row(y)[word] & span_mask;
        clear_bits |= ~valid.get_row(y)[word] & span_mask;
      }
    }
    any_valid = set_bits != 0;
    all_valid = clear_bits == 0;
  }
};

}  // namespace limen::cpu
