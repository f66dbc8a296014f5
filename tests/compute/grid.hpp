#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "gpu/core/views.hpp"

namespace limen::test {

/// A row-major host image without padding or bit packing.
template <class T>
struct Grid {
  Size size;
  std::vector<T> cells;

  Grid() = default;
  explicit Grid(Size size, const T& value = {}) : size(size), cells(size.get_area(), value) {}

  T& operator()(int x, int y) { return cells[size_t(y) * size.width + x]; }
  const T& operator()(int x, int y) const { return cells[size_t(y) * size.width + x]; }
  bool operator==(const Grid&) const = default;
};

/// NaN marks an invalid pixel.
using Plane = Grid<double>;
using BitGrid = Grid<uint8_t>;
using LabelGrid = Grid<uint32_t>;

inline constexpr double invalid = std::numeric_limits<double>::quiet_NaN();
/// In an expected mask: the pixel is within rounding error of the level, so both values are accepted.
inline constexpr uint8_t ambiguous_pixel = 2;

inline void for_each_pixel(Size size, auto&& visit_pixel) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit_pixel(x, y);
  }
}

template <class T>
Grid<T> generate_grid(Size size, auto&& compute_value) {
  Grid<T> grid(size);
  for_each_pixel(size, [&](int x, int y) { grid(x, y) = T(compute_value(x, y)); });
  return grid;
}

}  // namespace limen::test
