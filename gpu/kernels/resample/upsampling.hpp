#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

namespace limen {

/// The indices of the two cells whose centres enclose a pixel along one axis, and the interpolation weight.
struct LerpCoefficients {
  int first;
  int second;
  float weight;

  constexpr LerpCoefficients(int pixel, int factor, int cell_count) {
    const int half_pixels = max_value(2 * pixel + 1 - factor, 0);
    first = half_pixels / (2 * factor);
    second = min_value(first + 1, cell_count - 1);
    weight = float(half_pixels % (2 * factor)) / float(2 * factor);
  }

  constexpr float interpolate_values(float a, float b) const { return a + weight * (b - a); }
};

struct UpsampleRows {
  ImageView<const float> cells;
  int factor;
  ImageView<float> result;

  constexpr void operator()(int x, int y) const {
    const LerpCoefficients columns(x, factor, cells.size.width);
    result(x, y) = columns.interpolate_values(cells(columns.first, y), cells(columns.second, y));
  }
};

struct UpsampleColumns {
  static constexpr int lanes = 4;

  ImageView<const float> cells;
  int factor;
  ImageView<float> result;

  LIMEN_HOST_DEVICE void operator()(int pack, int y) const {
    const LerpCoefficients rows(y, factor, cells.size.height);
    auto upper = Pack<float, lanes>::load_aligned_values(&cells(pack * lanes, rows.first));
    const auto lower = Pack<float, lanes>::load_aligned_values(&cells(pack * lanes, rows.second));
    for (int i = 0; i < lanes; ++i) upper[i] = rows.interpolate_values(upper[i], lower[i]);
    upper.store_aligned_values(&result(pack * lanes, y));
  }
};

}  // namespace limen
