#include <algorithm>

#include "gpu/filters/global/auto_threshold.hpp"
#include "gpu/filters/global/hysteresis.hpp"
#include "gpu/filters/global/multi_otsu.hpp"
#include "gpu/filters/global/pores.hpp"
#include "gpu/filters/global/threshold.hpp"
#include "gpu/filters/local/filtered_level.hpp"
#include "gpu/filters/local/rules/local_mean.hpp"
#include "gpu/filters/local/rules/niblack.hpp"
#include "gpu/filters/local/rules/nick.hpp"
#include "gpu/filters/local/rules/phansalkar.hpp"
#include "gpu/filters/local/rules/sauvola.hpp"
#include "gpu/filters/local/rules/su.hpp"
#include "gpu/filters/local/rules/wolf.hpp"
#include "gpu/filters/local/stroke_edges.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/reference/reference.hpp"
#include "tests/compute/reference/windows.hpp"

namespace limen::test {
namespace {

ReferenceOutput make_mask_expectation(const ReferenceInput& input, auto&& classify_pixel) {
  return {.mask = generate_grid<uint8_t>(input.get_size(), [&](int x, int y) {
            return std::isnan(input.gray(x, y)) ? 0 : int(classify_pixel(x, y));
          })};
}

ReferenceOutput select_value_range(const ReferenceInput& input, double exclusive_low, double inclusive_high) {
  return make_mask_expectation(
      input, [&](int x, int y) { return input.gray(x, y) > exclusive_low && input.gray(x, y) <= inclusive_high; });
}

bool is_constant_input(const ReferenceInput& input) {
  return !(find_plane_range(input.gray).first < find_plane_range(input.gray).second);
}

/// The error bound of the production code's floats and 20-bit window sums.
double get_level_tolerance(const ReferenceInput& input) {
  const auto [low, high] = find_plane_range(input.gray);
  return (input.depth == Depth::f32 ? 2e-5 : 2e-6) * std::max(std::abs(low), std::abs(high));
}

/// `compute_level(x, y)` returns NaN to mark a pixel as ambiguous.
ReferenceOutput compare_with_level(const ReferenceInput& input, Foreground foreground, auto&& compute_level) {
  const bool is_constant = is_constant_input(input);
  const double tolerance = get_level_tolerance(input);
  return make_mask_expectation(input, [&](int x, int y) -> int {
    if (is_constant) return 0;
    const double difference = input.gray(x, y) - compute_level(x, y);
    return std::abs(difference) > tolerance ? (difference > 0) == (foreground == Foreground::bright) : ambiguous_pixel;
  });
}

double apply_reference_polarity(Foreground foreground, double distance) {
  return foreground == Foreground::bright ? distance : -distance;
}

double get_value_or_noise_margin(std::optional<float> value, const ReferenceInput& input, float sigmas) {
  return value ? *value : compute_noise_margin(input.step_result.gray, sigmas);
}

ReferenceOutput compare_with_level_plane(const auto& filter, const ReferenceInput& input, const Plane& level) {
  const double offset = apply_reference_polarity(filter.foreground, get_value_or_noise_margin(filter.offset, input, 5));
  return compare_with_level(input, filter.foreground, [&](int x, int y) { return level(x, y) + offset; });
}

ReferenceOutput compare_with_window_level(const auto& filter, const ReferenceInput& input, auto&& compute_level) {
  const WindowMoments window = compute_window_moments(input.gray, filter.radius);
  return compare_with_level(input, filter.foreground, [&](int x, int y) {
    return compute_level(window.mean(x, y), window.deviation(x, y), window.count(x, y));
  });
}

/// `level` if `value` >= `floor`, otherwise `fallback`; NaN if `value` is within 0.1% of `floor`.
double apply_contrast_floor(double value, double floor, double level, double fallback) {
  return std::abs(value - floor) < 1e-3 * floor ? invalid : value < floor ? fallback : level;
}

/// The levels that maximise the between-class variance of two or three classes, by exhaustive search.
std::vector<double> find_otsu_levels(const Histogram& histogram, int class_count) {
  std::vector<int> bins;
  std::vector<long double> pixels{0};
  std::vector<long double> sums{0};
  for (int bin = 0; bin < histogram.get_bin_count(); ++bin) {
    if (histogram.counts[bin] == 0) continue;
    bins.push_back(bin);
    pixels.push_back(pixels.back() + histogram.counts[bin]);
    sums.push_back(sums.back() + histogram.counts[bin] * bin);
  }
  const auto compute_score = [&](size_t from, size_t to) {
    return from == to ? 0 : (sums[to] - sums[from]) * (sums[to] - sums[from]) / (pixels[to] - pixels[from]);
  };
  long double best = -1;
  std::vector<double> levels;
  for (size_t second = 1; second < bins.size(); ++second) {
    for (size_t first = class_count == 2 ? second : 1; first < second + (class_count == 2 ? 1 : 0); ++first) {
      const long double total =
          compute_score(0, first) + compute_score(first, second) + compute_score(second, bins.size());
      if (total <= best) continue;
      best = total;
      levels = {histogram.get_level_after(bins[first - 1]), histogram.get_level_after(bins[second - 1])};
    }
  }
  levels.resize(class_count - 1);
  return levels;
}

BitGrid find_reference_stroke_edges(const ReferenceInput& input) {
  const Plane high = compute_window_maxima(input.gray, 1);
  const Plane low = compute_window_minima(input.gray, 1);
  // Uses float, so that a contrast halfway between two integers rounds as in the production code.
  const Plane contrast = map_valid_pixels(input.gray, [&](int x, int y) {
    const auto a = float(high(x, y));
    const auto b = float(low(x, y));
    return a == b ? 0 : std::floor(255 * ((a - b) / (std::abs(a) + std::abs(b))) + 0.5F);
  });
  const MultiChannelImage source_image = convert_to_multi_channel_image({contrast}, Depth::u8);
  const Histogram histogram = make_histogram(source_image.channels[0], source_image.valid);
  const double level = histogram.get_bin_count() < 2 ? 0 : find_otsu_levels(histogram, 2)[0];
  const double min_contrast = get_value_or_noise_margin({}, input, 9);
  return generate_grid<uint8_t>(
      input.get_size(), [&](int x, int y) { return contrast(x, y) > level && high(x, y) - low(x, y) > min_contrast; });
}

ReferenceOutput compare_above_black_level(const auto& filter, const ReferenceInput& input, auto&& compute_level) {
  const double black = std::min(input.step_result.gray.get_histogram().find_inlier_range().first, 0.0);
  return compare_with_window_level(
      filter, input, [&](double m, double s, double n) { return black + compute_level(m - black, s, n); });
}

}  // namespace

ReferenceOutput compute_reference(const Threshold& filter, const ReferenceInput& input) {
  return select_value_range(input, std::nextafter(double(filter.low.value_or(-HUGE_VALF)), -HUGE_VAL),
                            filter.high.value_or(HUGE_VALF));
}

ReferenceOutput compute_reference(const AutoThreshold& filter, const ReferenceInput& input) {
  if (is_constant_input(input)) return select_value_range(input, 0, 0);
  const double level = find_otsu_levels(input.step_result.gray.get_histogram(), 2)[0] + filter.offset;
  return filter.foreground == Foreground::bright ? select_value_range(input, level, HUGE_VAL)
                                                 : select_value_range(input, -HUGE_VAL, level);
}

ReferenceOutput compute_reference(const MultiOtsu& filter, const ReferenceInput& input) {
  if (is_constant_input(input)) return select_value_range(input, 0, 0);
  std::vector<double> levels = find_otsu_levels(input.step_result.gray.get_histogram(), filter.class_count);
  levels.insert(levels.begin(), -HUGE_VAL);
  levels.push_back(HUGE_VAL);
  const int last = filter.last_class.value_or(filter.class_count);
  return select_value_range(input, levels[filter.first_class.value_or(last) - 1], levels[last]);
}

ReferenceOutput compute_reference(const Hysteresis& filter, const ReferenceInput& input) {
  const bool bright = filter.foreground == Foreground::bright;
  if (!filter.low && is_constant_input(input)) return select_value_range(input, 0, 0);
  const std::vector<double> levels = filter.low ? std::vector<double>{*filter.low, *filter.high}
                                                : find_otsu_levels(input.step_result.gray.get_histogram(), 3);
  const auto make_level_predicate = [&](double level) {
    return [&, level](int x, int y) {
      const double value = input.gray(x, y);
      return !bright ? value <= level : filter.low ? value >= level : value > level;
    };
  };
  return {.mask = select_seeded_labels(label_by_flood_fill(generate_grid<uint8_t>(
                                           input.get_size(), make_level_predicate(levels[bright ? 0 : 1]))),
                                       make_level_predicate(levels[bright ? 1 : 0]))};
}

// Reuses the production level; sample_test.cpp tests it on scenes of known porosity.
ReferenceOutput compute_reference(const Pores& filter, const ReferenceInput& input) {
  const Histogram& histogram = input.step_result.gray.get_histogram();
  if (is_constant_input(input)) return select_value_range(input, 0, 0);
  const std::optional<int> last_bin = find_pore_level(histogram.counts);
  return select_value_range(
      input, -HUGE_VAL,
      (last_bin ? histogram.get_level_after(*last_bin) : histogram.get_min_value() - histogram.step) + filter.offset);
}

ReferenceOutput compute_reference(const LocalMean& filter, const ReferenceInput& input) {
  return compare_with_level_plane(filter, input, compute_window_moments(input.gray, filter.radius).mean);
}

ReferenceOutput compute_reference(const LocalGaussian& filter, const ReferenceInput& input) {
  return compare_with_level_plane(filter, input, blur_plane(input.gray, filter.radius / 3.0));
}

ReferenceOutput compute_reference(const LocalMedian& filter, const ReferenceInput& input) {
  return compare_with_level_plane(filter, input, compute_window_medians(input.gray, filter.radius));
}

ReferenceOutput compute_reference(const MidGray& filter, const ReferenceInput& input) {
  const Plane low = compute_window_minima(input.gray, filter.radius);
  const Plane high = compute_window_maxima(input.gray, filter.radius);
  return compare_with_level_plane(filter, input,
                                  map_valid_pixels(low, [&](int x, int y) { return (low(x, y) + high(x, y)) / 2; }));
}

ReferenceOutput compute_reference(const Bernsen& filter, const ReferenceInput& input) {
  const Plane low = compute_window_minima(input.gray, filter.radius);
  const Plane high = compute_window_maxima(input.gray, filter.radius);
  const double floor = get_value_or_noise_margin(filter.contrast, input, 12);
  return compare_with_level(input, filter.foreground, [&](int x, int y) {
    return apply_contrast_floor(high(x, y) - low(x, y), floor, (low(x, y) + high(x, y)) / 2,
                                apply_reference_polarity(filter.foreground, HUGE_VAL));
  });
}

ReferenceOutput compute_reference(const Niblack& filter, const ReferenceInput& input) {
  const double floor = get_value_or_noise_margin(filter.contrast, input, 2);
  return compare_with_window_level(filter, input, [&](double m, double s, double) {
    return m + apply_reference_polarity(filter.foreground, apply_contrast_floor(s, floor, filter.k * s, HUGE_VAL));
  });
}

ReferenceOutput compute_reference(const Sauvola& filter, const ReferenceInput& input) {
  const auto [low, high] = input.step_result.gray.get_histogram().find_inlier_range();
  const double range = filter.range.value_or((high - low) / 2);
  return compare_above_black_level(filter, input,
                                   [&](double m, double s, double) { return m * (1 + filter.k * (s / range - 1)); });
}

ReferenceOutput compute_reference(const Wolf& filter, const ReferenceInput& input) {
  const double floor = get_value_or_noise_margin(filter.contrast, input, 2);
  const double min_intensity = input.step_result.gray.get_histogram().get_min_value();
  const double max_deviation =
      find_plane_range(map_valid_pixels(input.gray, compute_window_moments(input.gray, filter.radius).deviation))
          .second;
  return compare_with_window_level(filter, input, [&](double m, double s, double) {
    return apply_contrast_floor(s, floor, m - filter.k * (1 - s / max_deviation) * (m - min_intensity), -HUGE_VAL);
  });
}

ReferenceOutput compute_reference(const Nick& filter, const ReferenceInput& input) {
  return compare_above_black_level(
      filter, input, [&](double m, double s, double n) { return m + filter.k * std::sqrt(s * s + m * m - m * m / n); });
}

ReferenceOutput compute_reference(const Phansalkar& filter, const ReferenceInput& input) {
  const double white = filter.white.value_or(input.step_result.gray.get_histogram().find_inlier_range().second) -
                       get_black_level(input.step_result.gray);
  return compare_above_black_level(filter, input, [&](double m, double s, double) {
    return m * (1 + filter.p * std::exp(-filter.q * m / white) + filter.k * (s / (filter.r * white) - 1));
  });
}

ReferenceOutput compute_reference(const Su& filter, const ReferenceInput& input) {
  const BitGrid edges = find_reference_stroke_edges(input);
  const WindowMoments window = compute_window_moments(
      map_valid_pixels(input.gray, [&](int x, int y) { return edges(x, y) ? input.gray(x, y) : invalid; }),
      filter.radius);
  const int min_edge_count = filter.min_edge_count.value_or(4 * filter.radius + 2);
  return compare_with_level(input, filter.foreground, [&](int x, int y) {
    return window.count(x, y) < min_edge_count ? -HUGE_VAL : window.mean(x, y) + window.deviation(x, y) / 2;
  });
}

ReferenceOutput compute_reference(const ISauvola& filter, const ReferenceInput& input) {
  if (is_constant_input(input)) return select_value_range(input, 0, 0);
  Sauvola sauvola;
  sauvola.radius = filter.radius;
  sauvola.k = filter.k;
  sauvola.range = filter.range;
  sauvola.foreground = Foreground::dark;
  const BitGrid candidates = *compute_reference(sauvola, input).mask;
  const BitGrid edges = find_reference_stroke_edges(input);
  const BitGrid possible = select_seeded_labels(label_by_flood_fill(candidates), edges);
  const BitGrid certain =
      select_seeded_labels(label_by_flood_fill(generate_grid<uint8_t>(
                               input.get_size(), [&](int x, int y) { return candidates(x, y) == 1; })),
                           edges);
  return make_mask_expectation(input, [&](int x, int y) -> int {
    return possible(x, y) != certain(x, y) ? ambiguous_pixel
                                           : (certain(x, y) != 0) == (filter.foreground == Foreground::dark);
  });
}

}  // namespace limen::test
