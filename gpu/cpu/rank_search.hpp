#pragma once

#include <array>

#include "gpu/core/portable.hpp"

namespace limen::cpu {

/// Finds the medians of a row of windows in a tile whose pixels are sorted.
struct RankSearch {
  /// The maximum side of a tile including margins, so that a coordinate fits a byte and 255 remains as a sentinel.
  static constexpr int max_side = 255;

  template <class T>
  using PerWindow = std::array<T, max_side + 1>;

  /// The coordinates of the pixel of each rank, padded with the sentinel to a multiple of 64.
  const uint8_t* columns;
  const uint8_t* rows;
  /// Window x spans `side` columns from x.
  int side;
  int window_count;

  /// For each window: a pivot rank (a multiple of 64), the number of its pixels ranked below the pivot, and its pixel
  /// count.
  alignas(64) PerWindow<uint16_t> pivots{};
  PerWindow<int16_t> below_counts{};
  PerWindow<int16_t> counts{};
  /// The median rank of each window; not written for an empty window.
  PerWindow<uint16_t> medians{};

  /// Searches the windows whose first row is `top`. Moves each pivot to the multiple of 64 at or below its median.
  void find_medians(int top);
};

}  // namespace limen::cpu
