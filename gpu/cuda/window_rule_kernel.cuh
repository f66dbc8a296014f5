#pragma once

#include "gpu/cuda/sliding_window.cuh"

namespace limen::cuda {

template <class Rule>
struct WriteSelected {
  Rule predicate;
  BitMaskView mask;

  __device__ void operator()(int x, int y, const WindowStats (&stats)[window_lanes]) const {
    uint32_t bits = 0;
#pragma unroll
    for (int i = 0; i < window_lanes; ++i) bits |= uint32_t(predicate(stats[i])) << i;
    bits &= (1U << clamp_value(mask.size.width - x, 0, window_lanes)) - 1;
    reinterpret_cast<uint8_t*>(mask.get_row(y))[x / window_lanes] = uint8_t(bits);
  }
};

struct WindowRuleKernel {
  template <class T, class Rule>
  static void select_by_rule(ImageView<const T> image, const Window& window, const Rule& rule, BitMaskView mask) {
    slide_window(image, window, WriteSelected<Rule>{rule, mask});
  }
};

}  // namespace limen::cuda
