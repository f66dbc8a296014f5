#include <numbers>

#include "gpu/filters/local/blobs.hpp"
#include "gpu/filters/local/ink.hpp"
#include "gpu/filters/local/paper_background_estimator.hpp"
#include "gpu/filters/mask/cleanup.hpp"
#include "gpu/filters/mask/debris.hpp"
#include "gpu/filters/mask/split.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/reference/reference.hpp"
#include "tests/compute/reference/windows.hpp"

// These references reuse the production estimates of size, polarity and noise, and its binning of non-integer data;
// presets_test.cpp tests those.
namespace limen::test {
namespace {

BitGrid select_valid_pixels(const Plane& plane, auto&& is_set) {
  return generate_grid<uint8_t>(plane.size, [&](int x, int y) { return !std::isnan(plane(x, y)) && is_set(x, y); });
}

Plane restrict_plane(const Plane& plane, auto&& is_included) {
  return map_valid_pixels(plane, [&](int x, int y) { return is_included(x, y) ? plane(x, y) : invalid; });
}

Histogram compute_plane_histogram(const Plane& plane) {
  return evaluate_step_texts(get_cpu_backend(), convert_to_multi_channel_image({plane}, Depth::f32), {})
      .gray.get_histogram();
}

Plane convert_mask_to_plane(const BitGrid& mask, const Plane& valid) { return map_valid_pixels(valid, mask); }

BitGrid find_mask_boundary(const BitGrid& mask, const Plane& valid) {
  const Plane eroded = compute_window_minima(convert_mask_to_plane(mask, valid), 1);
  return select_valid_pixels(valid, [&](int x, int y) { return mask(x, y) && eroded(x, y) == 0; });
}

double compute_reference_thickness(const BitGrid& mask, const Plane& valid) {
  const auto boundary_count = std::max<std::ptrdiff_t>(std::ranges::count(find_mask_boundary(mask, valid).cells, 1), 1);
  return 8 / std::numbers::pi * double(std::ranges::count(mask.cells, 1)) / double(boundary_count);
}

Plane compute_cell_means(const Plane& plane, int factor) {
  Plane sums({divide_rounding_up(plane.size.width, factor), divide_rounding_up(plane.size.height, factor)});
  Plane counts = sums;
  for_each_pixel(plane.size, [&](int x, int y) {
    if (std::isnan(plane(x, y))) return;
    sums(x / factor, y / factor) += plane(x, y);
    ++counts(x / factor, y / factor);
  });
  return generate_grid<double>(sums.size, [&](int x, int y) { return sums(x, y) / counts(x, y); });
}

/// Returns NaN next to a cell that has no valid pixel.
double interpolate_bilinear(const Plane& cells, int factor, int x, int y) {
  const double cell_x = std::clamp((x + 0.5) / factor - 0.5, 0.0, cells.size.width - 1.0);
  const double cell_y = std::clamp((y + 0.5) / factor - 0.5, 0.0, cells.size.height - 1.0);
  const auto interpolate_row = [&](double row) {
    return std::lerp(cells(int(cell_x), int(row)), cells(int(std::ceil(cell_x)), int(row)), cell_x - int(cell_x));
  };
  return std::lerp(interpolate_row(cell_y), interpolate_row(std::ceil(cell_y)), cell_y - int(cell_y));
}

Plane close_plane(const Plane& plane, int radius) {
  return compute_window_minima(compute_window_maxima(plane, radius), radius);
}

Plane compute_darkness_plane(const Plane& image, const Plane& paper) {
  return map_valid_pixels(image,
                          [&](int x, int y) { return (paper(x, y) - image(x, y)) / std::max(paper(x, y), 0.45); });
}

Plane compute_gradient_magnitudes(const Plane& plane) {
  return map_valid_pixels(plane, [&](int x, int y) { return compute_sobel_gradient(plane, x, y).magnitude; });
}

Plane estimate_paper_plane(const Plane& page, const Plane& smoothed, double width) {
  const int radius = int(1.5 * width + 2);
  const Plane paper = close_plane(blur_plane(page, 0.18 * width), radius);
  const Plane coarse_paper = close_plane(paper, 6 * radius);
  const double ink = OtsuSplit(compute_plane_histogram(compute_darkness_plane(smoothed, paper))).high_median;
  const Plane coarse_darkness = compute_darkness_plane(paper, coarse_paper);
  const BitGrid thick = select_valid_pixels(page, [&](int x, int y) { return coarse_darkness(x, y) > 0.5 * ink; });
  const LabelGrid marks = label_by_flood_fill(thick);
  const LabelGrid boundaries = label_by_flood_fill(find_mask_boundary(thick, page));
  const std::vector<double> mean_gradients =
      measure_labels(boundaries, Measure::mean, compute_gradient_magnitudes(coarse_darkness));
  const BitGrid sharp = select_seeded_labels(marks, [&](int x, int y) {
    return boundaries(x, y) > 0 && mean_gradients[boundaries(x, y) - 1] >= 0.95 * ink / width;
  });
  const BitGrid dark = select_seeded_labels(marks, [&](int x, int y) { return coarse_darkness(x, y) > 0.75 * ink; });
  const BitGrid margin =
      select_seeded_labels(marks, [&](int x, int y) { return !page.size.contains_point(x + 1, y + 1) || x * y == 0; });
  const Plane dilated_strokes = compute_window_maxima(
      map_valid_pixels(page, [&](int x, int y) { return sharp(x, y) && dark(x, y) && !margin(x, y); }), radius);
  return map_valid_pixels(page,
                          [&](int x, int y) { return dilated_strokes(x, y) > 0 ? coarse_paper(x, y) : paper(x, y); });
}

bool is_gradient_maximum(const Plane& plane, const Plane& gradient_magnitudes, int x, int y) {
  const SobelGradient gradient = compute_sobel_gradient(plane, x, y);
  const double angle =
      std::round(std::atan2(gradient.vertical, gradient.horizontal) / std::numbers::pi * 4) * std::numbers::pi / 4;
  int dx = int(std::lround(std::cos(angle)));
  int dy = int(std::lround(std::sin(angle)));
  if (dy < 0 || (dy == 0 && dx < 0)) dx = -dx, dy = -dy;
  return gradient_magnitudes(x, y) > get_neighbour_value(gradient_magnitudes, x, y, dx, dy) &&
         gradient_magnitudes(x, y) >= get_neighbour_value(gradient_magnitudes, x, y, -dx, -dy);
}

double find_stable_edge_threshold(const LabelGrid& chains, const Plane& gradient_magnitudes, double unit) {
  const std::vector<double> max_gradients = measure_labels(chains, Measure::maximum, gradient_magnitudes);
  std::pair best{HUGE_VAL, 0.0};
  for (int percent = 90; percent <= 190; percent += 5) {
    double cost = 0;
    double retained_surplus = 0;
    for (const uint32_t chain : chains.cells) {
      const double gradient_percent = chain > 0 ? 100 * max_gradients[chain - 1] / unit : 0;
      cost +=
          std::max(1 - std::abs(gradient_percent - percent) / 25, 0.0) + (gradient_percent > 90 ? percent / 1e4 : 0);
      retained_surplus += (gradient_percent > percent ? 1 : 0) - (gradient_percent > 90 ? 0.25 : 0);
    }
    if (retained_surplus >= 0) best = std::min(best, {cost, percent * unit / 100});
  }
  return best.second;
}

ReferenceOutput make_empty_expectation(const ReferenceInput& input) { return {.mask = BitGrid(input.get_size())}; }

bool has_constant_value(const ReferenceInput& input) {
  return !(find_plane_range(input.gray).first < find_plane_range(input.gray).second);
}

}  // namespace

ReferenceOutput compute_reference(const Blobs& filter, const ReferenceInput& input) {
  if (has_constant_value(input)) return make_empty_expectation(input);
  const double sign = filter.foreground == Foreground::bright ? 1 : -1;
  const Plane image = map_valid_pixels(input.gray, [&](int x, int y) { return sign * input.gray(x, y); });
  const double radius = filter.diameter ? *filter.diameter / 2
                                        : ScaleSpaceEnergy(input.step_result.gray).estimate_radius(*filter.foreground);
  const int factor = std::max(1, int(std::lround(radius / 4)));
  const auto get_window_radius = [&](double radii) { return std::max(1, int(std::lround(radii * radius / factor))); };

  const Plane smoothed = blur_plane(compute_cell_means(image, factor), 0.2 * radius / factor);
  const Plane background =
      compute_window_moments(
          compute_window_maxima(compute_window_minima(smoothed, get_window_radius(filter.max_diameter_ratio)),
                                get_window_radius(filter.max_diameter_ratio)),
          get_window_radius(filter.max_diameter_ratio / 2))
          .mean;
  const Plane heights = map_valid_pixels(smoothed, [&](int x, int y) { return smoothed(x, y) - background(x, y); });
  const auto make_gray_image = [](const Plane& plane) {
    return evaluate_step_texts(get_cpu_backend(), convert_to_multi_channel_image({plane}, Depth::f32), {}).gray;
  };
  const GrayImage gray = make_gray_image(input.gray);
  const Blobs::DetectionLimits limits(gray, make_gray_image(compute_cell_means(image, factor)), factor,
                                      make_gray_image(heights), float(radius));
  if (!limits.has_blobs) return {.mask = BitGrid(input.get_size()), .allows_mismatches = true};

  const double min_height = filter.min_height_fraction * limits.typical_height;
  const Plane peaks = compute_window_maxima(heights, get_window_radius(0.65));
  const Plane levels = map_valid_pixels(smoothed, [&](int x, int y) {
    return background(x, y) +
           std::max(peaks(x, y) > limits.min_peak_height ? filter.edge_fraction * peaks(x, y) : limits.typical_height,
                    min_height);
  });
  const Plane values = blur_plane(
      image, std::max({0.06 * radius, 0.6,
                       std::min(12 * NoiseEstimate(gray).deviation / (3.545 * limits.typical_height), 0.2 * radius)}));
  const auto classify_pixel = [&](int x, int y) -> int {
    const double level = interpolate_bilinear(levels, factor, x, y);
    return std::isnan(level) && !std::isnan(values(x, y)) ? ambiguous_pixel : values(x, y) > level;
  };
  return {.mask = generate_grid<uint8_t>(input.get_size(), classify_pixel), .allows_mismatches = true};
}

ReferenceOutput compute_reference(const Ink& filter, const ReferenceInput& input) {
  if (has_constant_value(input)) return make_empty_expectation(input);
  const GrayImage& gray = input.step_result.gray;
  const bool dark = filter.foreground.value_or(estimate_foreground(gray, Foreground::dark)) == Foreground::dark;
  const Histogram& values = gray.get_histogram();
  const double black =
      dark ? std::min(values.get_min_value(), 0.0) : values.get_max_value() + std::max(values.get_min_value(), 0.0);
  const double white =
      std::max(std::abs(values.compute_quantile(0.5) - black), (values.get_max_value() - values.get_min_value()) / 4);
  const Plane page =
      map_valid_pixels(input.gray, [&](int x, int y) { return std::abs(input.gray(x, y) - black) / white; });
  const double width = filter.stroke_width.value_or(
      PaperBackgroundEstimator(gray, dark ? Foreground::dark : Foreground::bright).estimate_stroke_width());
  const Plane smoothed = blur_plane(page, std::max(0.11 * width, 0.65));
  const Plane darkness = compute_darkness_plane(smoothed, estimate_paper_plane(page, smoothed, width));

  const Plane gradient_magnitudes = compute_gradient_magnitudes(darkness);
  const Plane gradient_maxima = restrict_plane(
      gradient_magnitudes, [&](int x, int y) { return is_gradient_maximum(darkness, gradient_magnitudes, x, y); });
  const double noise_floor =
      std::max(9 * compute_plane_histogram(gradient_magnitudes).compute_quantile(0.25), 0.1 / width);
  const OtsuSplit edge_classes(compute_plane_histogram(gradient_maxima));
  const double base_threshold =
      std::max(std::min<double>(edge_classes.level, edge_classes.high_median / 1.6), noise_floor / 1.6);
  const LabelGrid chains = label_by_flood_fill(
      select_valid_pixels(gradient_maxima, [&](int x, int y) { return gradient_maxima(x, y) > 0.3 * base_threshold; }));
  const double sharp =
      filter.sharpness ? *filter.sharpness * base_threshold
                       : std::max(find_stable_edge_threshold(chains, gradient_magnitudes, base_threshold), noise_floor);
  const auto is_sharp = [&](int x, int y) { return gradient_maxima(x, y) > sharp; };
  const BitGrid edges = select_seeded_labels(chains, is_sharp);

  const int radius = std::max(1, int(std::lround(width / 3)));
  const auto is_edge = [&](int x, int y) { return edges.size.contains_point(x, y) && edges(x, y); };
  const auto is_near_edge = [&](int x, int y) {
    return is_edge(x, y) || is_edge(x - 1, y) || is_edge(x + 1, y) || is_edge(x, y - 1) || is_edge(x, y + 1);
  };
  const WindowMoments edge_moments = compute_window_moments(restrict_plane(darkness, is_near_edge), radius);
  const OtsuSplit classes(compute_plane_histogram(darkness));
  const auto interpolate_from_paper = [&](double to, double fraction) {
    return std::lerp(classes.low_median, to, fraction);
  };
  const double prior_weight = 0.4 * std::pow(2 * radius + 1, 2) / width;
  const BitGrid marks = select_valid_pixels(darkness, [&](int x, int y) {
    const double weighted_local_level =
        edge_moments.count(x, y) > 0
            ? edge_moments.count(x, y) * interpolate_from_paper(edge_moments.mean(x, y), 1 - filter.weight)
            : 0;
    const double level = (weighted_local_level + prior_weight * interpolate_from_paper(classes.level, 1.15)) /
                         (edge_moments.count(x, y) + prior_weight);
    return darkness(x, y) > std::max(level, interpolate_from_paper(classes.level, 0.45));
  });
  return {.mask = select_seeded_labels(label_by_flood_fill(marks), is_sharp), .allows_mismatches = true};
}

ReferenceOutput compute_reference(const SplitObjects& filter, const ReferenceInput& input) {
  const auto compute_class_median = [&](bool inside) {
    const Plane class_pixels =
        restrict_plane(input.gray, [&](int x, int y) { return (input.mask(x, y) != 0) == inside; });
    return compute_plane_histogram(class_pixels).compute_quantile(0.5);
  };
  const double outside = compute_class_median(false);
  const double span = compute_class_median(true) - outside;
  const double sigma = std::clamp(0.2 * compute_reference_thickness(input.mask, input.gray), 0.5, 30.0);
  const auto blur_with_zero_fill = [&](auto&& compute_value) {
    return blur_plane(
        generate_grid<double>(input.get_size(),
                              [&](int x, int y) { return std::isnan(input.gray(x, y)) ? 0.0 : compute_value(x, y); }),
        sigma);
  };
  const Plane sums =
      blur_with_zero_fill([&](int x, int y) { return span == 0 ? 0 : (input.gray(x, y) - outside) / span; });
  const Plane weights = blur_with_zero_fill([](int, int) { return 1.0; });
  const BitGrid filled_mask = bridge_invalid_gaps(input.mask, input.gray);
  const Plane squared = compute_squared_distances(filled_mask);
  const auto height_map = generate_grid<float>(input.get_size(), [&](int x, int y) {
    const double contrast = sums(x, y) / std::max(weights(x, y), 1e-30);
    return filled_mask(x, y)
               ? std::log(std::sqrt(squared(x, y)) + 4) + filter.brightness * std::log(std::max(10 * contrast, 1.0))
               : 0;
  });
  return {.mask = select_valid_pixels(input.gray, split_basins(filled_mask, height_map.cells, filter.depth)),
          .allows_mismatches = true};
}

ReferenceOutput compute_reference(const RemoveDebris& filter, const ReferenceInput& input) {
  RemoveSmall remove_small;
  remove_small.min_area = {std::ceil(filter.min_area_fraction * compute_reference_typical_area(input.mask))};
  return compute_reference(remove_small, input);
}

}  // namespace limen::test
