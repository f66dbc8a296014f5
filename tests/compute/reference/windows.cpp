#include "tests/compute/reference/windows.hpp"

#include <algorithm>

namespace limen::test {
namespace {

/// Reduces each row's window, then each column's, with `reduce_value(accumulator, value, distance)`.
Plane reduce_separably(const Plane& plane, int radius, double initial_value, auto&& reduce_value) {
  const auto reduce_axis = [&](const Plane& from, bool is_horizontal) {
    const int length = is_horizontal ? from.size.width : from.size.height;
    std::vector<int> reflected;
    for (int i = -radius; i < length + radius; ++i) reflected.push_back(reflect_coordinate(i, length));
    return generate_grid<double>(from.size, [&](int x, int y) {
      double result = initial_value;
      for (int d = -radius; d <= radius; ++d) {
        const double value = is_horizontal ? from(reflected[x + d + radius], y) : from(x, reflected[y + d + radius]);
        if (!std::isnan(value)) result = reduce_value(result, value, d);
      }
      return result;
    });
  };
  return reduce_axis(reduce_axis(plane, true), false);
}

Plane compute_window_sums(const Plane& plane, int radius) {
  return reduce_separably(plane, radius, 0, [](double sum, double value, int) { return sum + value; });
}

Plane make_ones_plane(const Plane& plane) {
  return map_valid_pixels(plane, [](int, int) { return 1; });
}

}  // namespace

int reflect_coordinate(int index, int size) {
  if (size == 1) return 0;
  while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

std::pair<double, double> find_plane_range(const Plane& plane) {
  std::pair range{invalid, invalid};
  for (const double value : plane.cells) range = {std::fmin(range.first, value), std::fmax(range.second, value)};
  return range;
}

Plane blur_plane(const Plane& plane, double sigma) {
  const auto radius = int(std::lround(4 * sigma));
  if (radius == 0) return plane;
  std::vector<double> weights;
  for (int d = 0; d <= radius; ++d) weights.push_back(std::exp(-d * d / (2 * sigma * sigma)));
  const auto add_weighted_value = [&](double sum, double value, int d) { return sum + value * weights[std::abs(d)]; };
  const Plane sums = reduce_separably(plane, radius, 0, add_weighted_value);
  const Plane totals = reduce_separably(make_ones_plane(plane), radius, 0, add_weighted_value);
  return map_valid_pixels(plane, [&](int x, int y) { return sums(x, y) / totals(x, y); });
}

Plane compute_window_minima(const Plane& plane, int radius) {
  return map_valid_pixels(
      plane, reduce_separably(plane, radius, HUGE_VAL, [](double a, double b, int) { return std::min(a, b); }));
}

Plane compute_window_maxima(const Plane& plane, int radius) {
  return map_valid_pixels(
      plane, reduce_separably(plane, radius, -HUGE_VAL, [](double a, double b, int) { return std::max(a, b); }));
}

double compute_median_at(const Plane& plane, int x, int y, int radius) {
  std::vector<double> values;
  values.reserve(size_t(2 * radius + 1) * (2 * radius + 1));
  for_each_pixel({2 * radius + 1, 2 * radius + 1}, [&](int column, int row) {
    const double value = plane(reflect_coordinate(x + column - radius, plane.size.width),
                               reflect_coordinate(y + row - radius, plane.size.height));
    if (!std::isnan(value)) values.push_back(value);
  });
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Plane compute_window_medians(const Plane& plane, int radius) {
  return map_valid_pixels(plane, [&](int x, int y) { return compute_median_at(plane, x, y, radius); });
}

WindowMoments compute_window_moments(const Plane& plane, int radius) {
  const Plane count = compute_window_sums(make_ones_plane(plane), radius);
  const Plane sums = compute_window_sums(plane, radius);
  const Plane squares =
      compute_window_sums(map_valid_pixels(plane, [&](int x, int y) { return plane(x, y) * plane(x, y); }), radius);
  const Plane mean = generate_grid<double>(plane.size, [&](int x, int y) { return sums(x, y) / count(x, y); });
  return {count, mean, generate_grid<double>(plane.size, [&](int x, int y) {
            return std::sqrt(std::max(squares(x, y) / count(x, y) - mean(x, y) * mean(x, y), 0.0));
          })};
}

double get_neighbour_value(const Plane& plane, int x, int y, int dx, int dy) {
  const double value =
      plane(reflect_coordinate(x + dx, plane.size.width), reflect_coordinate(y + dy, plane.size.height));
  return std::isnan(value) ? plane(x, y) : value;
}

SobelGradient compute_sobel_gradient(const Plane& plane, int x, int y) {
  double horizontal = 0;
  double vertical = 0;
  for_each_pixel({3, 3}, [&](int column, int row) {
    const double value = get_neighbour_value(plane, x, y, column - 1, row - 1);
    horizontal += value * (column - 1) * (row == 1 ? 2 : 1) / 8;
    vertical += value * (row - 1) * (column == 1 ? 2 : 1) / 8;
  });
  return {horizontal, vertical, std::hypot(horizontal, vertical)};
}

}  // namespace limen::test
