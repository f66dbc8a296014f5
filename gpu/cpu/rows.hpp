#pragma once

#include "gpu/core/scalar.hpp"

namespace limen::cpu {

/// Fills the `margin` elements on each side of a row with its mirror image.
template <class T>
void mirror_margins(T* row, int width, int margin) {
  for (int i = 1; i <= margin; ++i) {
    row[-i] = row[mirror_index(-i, width)];
    row[width - 1 + i] = row[mirror_index(width - 1 + i, width)];
  }
}

}  // namespace limen::cpu
