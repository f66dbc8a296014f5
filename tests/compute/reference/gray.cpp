#include <algorithm>
#include <numeric>

#include "gpu/filters/prepare/background.hpp"
#include "gpu/filters/prepare/channels.hpp"
#include "gpu/filters/prepare/clahe.hpp"
#include "gpu/filters/prepare/edges.hpp"
#include "gpu/filters/prepare/gaussian.hpp"
#include "gpu/filters/prepare/median.hpp"
#include "gpu/filters/prepare/tone.hpp"
#include "gpu/filters/region/regions.hpp"
#include "tests/compute/reference/reference.hpp"
#include "tests/compute/reference/windows.hpp"

namespace limen::test {
namespace {

/// The rounding error of float arithmetic at the magnitude of `input.gray`.
double get_float_tolerance(const ReferenceInput& input) {
  const auto [low, high] = find_plane_range(input.gray);
  return 4e-6 * std::max(std::abs(low), std::abs(high));
}

ReferenceOutput make_rounded_expectation(const ReferenceInput& input, const Plane& exact) {
  return {exact, get_float_tolerance(input) + (input.depth == Depth::f32 ? 0 : 0.5)};
}

ReferenceOutput make_region_expectation(const ReferenceInput& input, RegionMode mode, auto&& contains_point) {
  return {map_valid_pixels(input.gray, [&](int x, int y) {
    return contains_point(x + 0.5, y + 0.5) == (mode == RegionMode::include) ? input.gray(x, y) : invalid;
  })};
}

Plane compute_reference_background(const ReferenceInput& input, int radius, Foreground foreground) {
  return foreground == Foreground::bright ? compute_window_maxima(compute_window_minima(input.gray, radius), radius)
                                          : compute_window_minima(compute_window_maxima(input.gray, radius), radius);
}

/// The fraction of a tile's clipped histogram below `position`, in bins; NaN for a tile with no valid pixel.
double compute_clipped_cdf(const std::vector<double>& counts, double clip, double position) {
  const double total = std::reduce(counts.begin(), counts.end());
  const double limit = std::max(std::floor(clip * total / 256), 1.0);
  double excess = 0;
  double below = 0;
  for (int bin = 0; bin < 256; ++bin) {
    excess += std::max(counts[bin] - limit, 0.0);
    below += std::min(counts[bin], limit) * std::clamp(position - bin, 0.0, 1.0);
  }
  return (below + excess * position / 256) / total;
}

}  // namespace

ReferenceOutput compute_reference(const Rectangle& filter, const ReferenceInput& input) {
  const double right = filter.width ? filter.x + *filter.width : float(input.get_size().width);
  const double bottom = filter.height ? filter.y + *filter.height : float(input.get_size().height);
  return make_region_expectation(input, filter.mode, [&](double x, double y) {
    return x >= filter.x && x < right && y >= filter.y && y < bottom;
  });
}

ReferenceOutput compute_reference(const Ellipse& filter, const ReferenceInput& input) {
  const double a = filter.width.value_or(input.get_size().width - filter.x) / 2;
  const double b = filter.height.value_or(input.get_size().height - filter.y) / 2;
  return make_region_expectation(input, filter.mode, [&](double x, double y) {
    return std::hypot((x - filter.x - a) / a, (y - filter.y - b) / b) < 1;
  });
}

ReferenceOutput compute_reference(const Polygon& filter, const ReferenceInput& input) {
  return make_region_expectation(input, filter.mode, [&](double x, double y) {
    // The winding number is odd exactly where the even-odd rule is.
    double angle = 0;
    for (const Vertices::Ring& ring : filter.points.get_rings()) {
      for (size_t i = 0; i < ring.size(); ++i) {
        const auto a = ring[i];
        const auto b = ring[(i + 1) % ring.size()];
        angle += std::remainder(std::atan2(b.y - y, b.x - x) - std::atan2(a.y - y, a.x - x), 2 * std::numbers::pi);
      }
    }
    return std::lround(angle / (2 * std::numbers::pi)) % 2 != 0;
  });
}

ReferenceOutput compute_reference(const Channel& filter, const ReferenceInput& input) {
  return {input.channels[filter.number - 1]};
}

ReferenceOutput compute_reference(const GrayMix& filter, const ReferenceInput& input) {
  const auto& rgb = input.channels;
  return make_rounded_expectation(input, map_valid_pixels(input.gray, [&](int x, int y) {
                                    return filter.red * rgb[0](x, y) + filter.green * rgb[1](x, y) +
                                           filter.blue * rgb[2](x, y);
                                  }));
}

ReferenceOutput compute_reference(const Gaussian& filter, const ReferenceInput& input) {
  return make_rounded_expectation(input, blur_plane(input.gray, filter.sigma));
}

ReferenceOutput compute_reference(const Median& filter, const ReferenceInput& input) {
  return {compute_window_medians(input.gray, filter.radius)};
}

ReferenceOutput compute_reference(const TopHat& filter, const ReferenceInput& input) {
  const Plane background = compute_reference_background(input, filter.radius, filter.foreground);
  return {map_valid_pixels(input.gray, [&](int x, int y) { return std::abs(input.gray(x, y) - background(x, y)); }),
          get_float_tolerance(input)};
}

ReferenceOutput compute_reference(const SubtractBackground& filter, const ReferenceInput& input) {
  const Plane background =
      compute_window_moments(compute_reference_background(input, filter.radius, filter.foreground), filter.radius).mean;
  return make_rounded_expectation(
      input, map_valid_pixels(input.gray, [&](int x, int y) { return input.gray(x, y) - background(x, y); }));
}

ReferenceOutput compute_reference(const DivideBackground& filter, const ReferenceInput& input) {
  const Plane background =
      compute_window_moments(compute_reference_background(input, filter.radius, filter.foreground), filter.radius).mean;
  const Histogram& histogram = input.step_result.gray.get_histogram();
  const double min_divisor = histogram.is_integer ? 1 : histogram.get_bin_count() > 1 ? histogram.step : 1e-30;
  const Plane ratios = map_valid_pixels(
      input.gray, [&](int x, int y) { return input.gray(x, y) / std::max(background(x, y), min_divisor); });
  const auto [low, high] = find_plane_range(ratios);
  // The smallest divisor amplifies the background's error the most.
  return {ratios, (input.depth == Depth::f32 ? 2e-3 : 1e-6) * std::max(std::abs(low), std::abs(high))};
}

ReferenceOutput compute_reference(const DifferenceOfGaussians& filter, const ReferenceInput& input) {
  const Plane narrow = blur_plane(input.gray, filter.narrow_sigma);
  const Plane wide = blur_plane(input.gray, filter.wide_sigma);
  return {map_valid_pixels(input.gray, [&](int x, int y) { return narrow(x, y) - wide(x, y); }),
          get_float_tolerance(input)};
}

ReferenceOutput compute_reference(const Gradient& /*filter*/, const ReferenceInput& input) {
  const auto compute_magnitude = [&](int x, int y) { return compute_sobel_gradient(input.gray, x, y).magnitude; };
  return {map_valid_pixels(input.gray, compute_magnitude), get_float_tolerance(input)};
}

ReferenceOutput compute_reference(const Clahe& filter, const ReferenceInput& input) {
  const Histogram& histogram = input.step_result.gray.get_histogram();
  if (histogram.get_bin_count() < 2) return {input.gray};
  const bool is_8_bit = input.depth == Depth::u8;
  const auto low = float(is_8_bit ? 0 : histogram.get_min_value());
  const auto width = float(is_8_bit ? 255 : histogram.get_max_value() - histogram.get_min_value());
  // Uses float, so that a value on a bin boundary is assigned to the same bin as in the production code.
  const auto get_bin_position = [&](double value) {
    return std::clamp((float(value) - low) * (256 / width), 0.F, 256.F);
  };

  const Size tile{divide_rounding_up(input.get_size().width, filter.tile_count),
                  divide_rounding_up(input.get_size().height, filter.tile_count)};
  Grid<std::vector<double>> counts({divide_rounding_up(input.get_size().width, tile.width),
                                    divide_rounding_up(input.get_size().height, tile.height)},
                                   std::vector<double>(256));
  for_each_pixel(input.get_size(), [&](int x, int y) {
    const double value = input.gray(x, y);
    if (!std::isnan(value))
      ++counts(x / tile.width, y / tile.height)[std::min(int(is_8_bit ? value : get_bin_position(value)), 255)];
  });
  const auto blend_tiles = [&](int x, int y) {
    const double tile_x = std::clamp(double(x) / tile.width - 0.5, 0.0, counts.size.width - 1.0);
    const double tile_y = std::clamp(double(y) / tile.height - 0.5, 0.0, counts.size.height - 1.0);
    double sum = 0;
    double total = 0;
    for_each_pixel(counts.size, [&](int column, int row) {
      const double weight = std::max(1 - std::abs(tile_x - column), 0.0) * std::max(1 - std::abs(tile_y - row), 0.0);
      if (weight == 0) return;
      const double value = input.gray(x, y);
      const double fraction =
          compute_clipped_cdf(counts(column, row), filter.clip_limit, is_8_bit ? value + 1 : get_bin_position(value));
      if (!std::isnan(fraction)) sum += weight * fraction, total += weight;
    });
    return low + width * sum / total;
  };
  return make_rounded_expectation(input, map_valid_pixels(input.gray, blend_tiles));
}

ReferenceOutput compute_reference(const Gamma& filter, const ReferenceInput& input) {
  const double low = input.step_result.gray.get_histogram().get_min_value();
  const double high = input.step_result.gray.get_histogram().get_max_value();
  ReferenceOutput expected = make_rounded_expectation(
      input, map_valid_pixels(input.gray, [&](int x, int y) {
        const double value = input.gray(x, y);
        return value > low && value < high ? low + (high - low) * std::pow((value - low) / (high - low), filter.gamma)
                                           : value;
      }));
  // A steep curve magnifies the rounding of `low` to a float.
  if (input.depth == Depth::f32) expected.tolerance *= 50;
  return expected;
}

ReferenceOutput compute_reference(const Invert& /*filter*/, const ReferenceInput& input) {
  const double white = input.depth == Depth::u8 ? 255 : input.depth == Depth::u16 ? 65535 : 0;
  return {map_valid_pixels(input.gray, [&](int x, int y) { return white - input.gray(x, y); })};
}

}  // namespace limen::test
