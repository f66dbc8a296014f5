#include "tests/compute/reference/objects.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "tests/compute/reference/windows.hpp"

namespace limen::test {
namespace {

using Point = std::complex<double>;
using PixelList = std::vector<std::pair<int, int>>;
constexpr double pi = std::numbers::pi;

double compute_cross_product(Point a, Point b) { return (std::conj(a) * b).imag(); }

/// Gift wrapping around the corners of the pixels.
std::vector<Point> compute_convex_hull(const PixelList& pixels) {
  std::vector<Point> corners;
  for (const auto& [x, y] : pixels)
    for_each_pixel({2, 2}, [&](int dx, int dy) { corners.emplace_back(x + dx, y + dy); });
  std::vector<Point> hull{corners.front()};
  for (;;) {
    const Point from = hull.back();
    Point next = from;
    for (const Point corner : corners) {
      const double turn = compute_cross_product(next - from, corner - from);
      if (turn < 0 || (turn == 0 && std::norm(corner - from) > std::norm(next - from))) next = corner;
    }
    if (next == hull.front()) return hull;
    hull.push_back(next);
  }
}

double measure_hull(const PixelList& pixels, Measure measure, const PixelSize& scale) {
  const std::vector<Point> hull = compute_convex_hull(pixels);
  double area = 0;
  double diameter = 0;
  for (size_t i = 0; i < hull.size(); ++i) {
    area += compute_cross_product(hull[i], hull[(i + 1) % hull.size()]) / 2;
    for (const Point other : hull) {
      const Point span = other - hull[i];
      diameter = std::max(diameter, std::hypot(span.real() * scale.width, span.imag() * scale.height));
    }
  }
  return measure == Measure::solidity ? double(pixels.size()) / std::abs(area) : diameter;
}

double compute_crofton_perimeter(const PixelList& pixels, const LabelGrid& labels, const PixelSize& scale) {
  const double diagonal_angle = std::atan2(scale.height, scale.width);
  double perimeter = 0;
  for (const auto& [x, y] : pixels) {
    for_each_pixel({3, 3}, [&](int column, int row) {
      const int dx = column - 1;
      const int dy = row - 1;
      if (labels.size.contains_point(x + dx, y + dy) && labels(x + dx, y + dy) == labels(x, y)) return;
      const double angles = dy == 0 ? diagonal_angle : dx == 0 ? pi / 2 - diagonal_angle : pi / 4;
      perimeter += angles / 2 * scale.width * scale.height / std::hypot(dx * scale.width, dy * scale.height);
    });
  }
  return perimeter;
}

double measure_intensity(const PixelList& pixels, Measure measure, const Plane& channel) {
  std::vector<double> values;
  for (const auto& [x, y] : pixels) values.push_back(channel(x, y));
  double sum = 0;
  for (const double value : values) sum += value;
  const double mean = sum / double(values.size());
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / double(values.size());
  switch (measure) {
    case Measure::mean: return mean;
    case Measure::minimum: return std::ranges::min(values);
    case Measure::maximum: return std::ranges::max(values);
    case Measure::sum: return sum;
    default: return std::sqrt(variance);
  }
}

double measure_shape(const PixelList& pixels, Measure measure, const LabelGrid& labels, const PixelSize& scale) {
  const auto n = double(pixels.size());
  const auto get_centre = [&](auto pixel) {
    return Point((pixel.first + 0.5) * scale.width, (pixel.second + 0.5) * scale.height);
  };
  Point mean = 0;
  for (const auto& pixel : pixels) mean += get_centre(pixel) / n;
  // The mean square of a complex offset holds the ellipse's direction and the difference of its variances.
  Point square = 0;
  double total_variance = 0;
  for (const auto& pixel : pixels) {
    square += (get_centre(pixel) - mean) * (get_centre(pixel) - mean) / n;
    total_variance += std::norm(get_centre(pixel) - mean) / n;
  }
  const double major = (total_variance + std::abs(square)) / 2;
  const double minor = std::max((total_variance - std::abs(square)) / 2, 0.0);
  const auto [left, right] = std::ranges::minmax(pixels);
  const double area = n * scale.width * scale.height;
  switch (measure) {
    case Measure::area: return area;
    case Measure::centroid_x: return mean.real();
    case Measure::centroid_y: return mean.imag();
    case Measure::box_x: return left.first * scale.width;
    case Measure::box_y: return pixels.front().second * scale.height;
    case Measure::box_width: return (right.first - left.first + 1) * scale.width;
    case Measure::box_height: return (pixels.back().second - pixels.front().second + 1) * scale.height;
    case Measure::perimeter: return compute_crofton_perimeter(pixels, labels, scale);
    case Measure::circularity:
      return std::min(4 * pi * area / std::pow(compute_crofton_perimeter(pixels, labels, scale), 2), 1.0);
    case Measure::equivalent_diameter: return 2 * std::sqrt(area / pi);
    case Measure::major_axis: return 4 * std::sqrt(major);
    case Measure::minor_axis: return 4 * std::sqrt(minor);
    case Measure::orientation: return std::abs(square) < 1e-9 ? invalid : -std::arg(square) / pi * 90;
    case Measure::eccentricity: return major > 1e-12 ? std::sqrt(1 - minor / major) : 0;
    default: return measure_hull(pixels, measure, scale);
  }
}

}  // namespace

LabelGrid label_by_flood_fill(const BitGrid& mask, Connectivity connectivity) {
  LabelGrid labels(mask.size);
  uint32_t count = 0;
  for_each_pixel(mask.size, [&](int first_x, int first_y) {
    if (mask(first_x, first_y) == 0 || labels(first_x, first_y) != 0) return;
    ++count;
    for (PixelList pending{{first_x, first_y}}; !pending.empty();) {
      const auto [x, y] = pending.back();
      pending.pop_back();
      if (!mask.size.contains_point(x, y) || mask(x, y) == 0 || labels(x, y) != 0) continue;
      labels(x, y) = count;
      for_each_pixel({3, 3}, [&](int column, int row) {
        if (connectivity == Connectivity::eight || column == 1 || row == 1)
          pending.emplace_back(x + column - 1, y + row - 1);
      });
    }
  });
  return labels;
}

std::vector<double> measure_labels(const LabelGrid& labels, Measure measure, const Plane& channel,
                                   const PixelSize& scale) {
  std::vector<PixelList> objects(std::ranges::max(labels.cells));
  for_each_pixel(labels.size, [&](int x, int y) {
    if (labels(x, y) != 0) objects[labels(x, y) - 1].emplace_back(x, y);
  });
  std::vector<double> values(objects.size());
  std::ranges::transform(objects, values.begin(), [&](const PixelList& pixels) {
    return is_intensity(measure) ? measure_intensity(pixels, measure, channel)
                                 : measure_shape(pixels, measure, labels, scale);
  });
  return values;
}

Plane compute_squared_distances(const BitGrid& mask) {
  constexpr double max_squared_distance = 65000.0 * 65000.0;
  const auto relax_axis = [](const Plane& from, int dx, int dy) {
    return generate_grid<double>(from.size, [&](int x, int y) {
      double best = from(x, y);
      for (int d = 1; double(d) * d < best && d < (dx != 0 ? from.size.width : from.size.height); ++d) {
        for (const int step : {-d, d}) {
          if (!from.size.contains_point(x + step * dx, y + step * dy)) continue;
          best = std::min(best, from(x + step * dx, y + step * dy) + double(d) * d);
        }
      }
      return best;
    });
  };
  return relax_axis(
      relax_axis(generate_grid<double>(mask.size, [&](int x, int y) { return mask(x, y) * max_squared_distance; }), 1,
                 0),
      0, 1);
}

/// Processes the saddles sequentially in descending height; the parallel implementation must give the same result.
BitGrid split_basins(const BitGrid& mask, const std::vector<float>& heights, float depth) {
  const Size size = mask.size;
  std::vector<float> peaks = heights;
  std::vector<std::pair<int, int>> saddles;
  std::vector<int> parents(size.get_area());
  for_each_pixel(size, [&](int x, int y) {
    const int pixel_index = y * size.width + x;
    parents[pixel_index] = pixel_index;
    float max_slope = -1;
    for_each_pixel({3, 3}, [&](int column, int row) {
      if (!mask(x, y) || !size.contains_point(x + column - 1, y + row - 1)) return;
      const int neighbour_index = pixel_index + (row - 1) * size.width + column - 1;
      if (std::pair(heights[neighbour_index], pixel_index) <= std::pair(heights[pixel_index], neighbour_index)) return;
      saddles.emplace_back(pixel_index, neighbour_index);
      const float slope =
          (heights[neighbour_index] - heights[pixel_index]) * (column != 1 && row != 1 ? std::sqrt(0.5F) : 1);
      if (slope > max_slope) parents[pixel_index] = neighbour_index;
      max_slope = std::max(max_slope, slope);
    });
  });
  const auto find_root = [&](int pixel) {
    while (parents[pixel] != pixel) pixel = parents[pixel] = parents[parents[pixel]];
    return pixel;
  };
  std::ranges::stable_sort(saddles, std::greater{}, [&](auto saddle) { return heights[saddle.first]; });
  for (const auto& [lower, higher] : saddles) {
    const int a = find_root(lower);
    const int b = find_root(higher);
    if (std::min(peaks[a], peaks[b]) - heights[lower] > depth) continue;
    parents[a] = b;
    peaks[b] = std::max(peaks[a], peaks[b]);
  }
  BitGrid split = mask;
  for (const auto& [lower, higher] : saddles) {
    if (find_root(lower) != find_root(higher)) split.cells[lower] = 0;
  }
  return split;
}

double compute_reference_typical_area(const BitGrid& mask) {
  std::vector<double> areas = measure_labels(label_by_flood_fill(mask), Measure::area);
  std::ranges::sort(areas);
  double remaining = 0;
  for (const double area : areas) remaining += std::sqrt(area) / 2;
  const auto typical = std::ranges::find_if(areas, [&](double area) { return (remaining -= std::sqrt(area)) <= 1e-9; });
  return typical == areas.end() ? 0 : *typical;
}

BitGrid bridge_invalid_gaps(const BitGrid& mask, const Plane& gray) {
  const Plane closed = compute_window_minima(compute_window_maxima(generate_grid<double>(mask.size, mask), 2), 2);
  return generate_grid<uint8_t>(
      mask.size, [&](int x, int y) { return mask(x, y) || (std::isnan(gray(x, y)) && closed(x, y) > 0); });
}

}  // namespace limen::test
