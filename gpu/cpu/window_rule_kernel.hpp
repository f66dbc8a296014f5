#pragma once

#include "gpu/cpu/pack_bits.hpp"
#include "gpu/cpu/sliding_window.hpp"

namespace limen::cpu {

struct WindowRuleKernel {
  template <class T, class Rule>
  static void select_by_rule(ImageView<const T> image, const Window& window, const Rule& rule, BitMaskView mask) {
    slide_window<Rule::uses_deviation>(image, window, [&](auto& sliding, int top, int bottom) {
      std::vector<uint8_t> flags(image.size.get_pitch());
      for (int y = top; y < bottom; ++y) {
        sliding.process_next_row(flags.data(), rule);
        pack_row(flags.data(), mask, y);
      }
    });
  }
};

}  // namespace limen::cpu
