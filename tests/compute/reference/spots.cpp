#include "gpu/filters/local/spots.hpp"

#include <numbers>

#include "tests/compute/reference/reference.hpp"
#include "tests/compute/reference/windows.hpp"

namespace limen::test {
namespace {

using SpotPoint = std::pair<int, int>;

double read_mirrored_value(const Plane& plane, int x, int y) {
  return plane(reflect_coordinate(x, plane.size.width), reflect_coordinate(y, plane.size.height));
}

/// Unlike blur_plane(), it gives invalid pixels the mean of the valid ones around them.
Plane blur_all_pixels(const Plane& plane, double sigma) {
  const auto radius = int(std::lround(4 * sigma));
  const auto convolve_axis = [&](const Plane& values, int step_x, int step_y) {
    return generate_grid<double>(plane.size, [&](int x, int y) {
      double sum = 0;
      for (int i = -radius; i <= radius; ++i)
        sum += std::exp(-0.5 * i * i / (sigma * sigma)) * read_mirrored_value(values, x + i * step_x, y + i * step_y);
      return sum;
    });
  };
  const auto convolve_valid = [&](auto&& get_value) {
    const Plane values =
        generate_grid<double>(plane.size, [&](int x, int y) { return std::isnan(plane(x, y)) ? 0 : get_value(x, y); });
    return convolve_axis(convolve_axis(values, 0, 1), 1, 0);
  };
  const Plane sums = convolve_valid(plane);
  const Plane weights = convolve_valid([](int, int) { return 1.0; });
  return generate_grid<double>(plane.size,
                               [&](int x, int y) { return weights(x, y) > 0 ? sums(x, y) / weights(x, y) : 0; });
}

double compute_noise_around(const Plane& plane, int centre_x, int centre_y) {
  double square_sum = 0;
  int count = 0;
  for_each_pixel({11, 11}, [&](int column, int row) {
    double difference = 0;
    for_each_pixel({3, 3}, [&](int i, int j) {
      const int x = centre_x - 6 + column + i;
      const int y = centre_y - 6 + row + j;
      difference += (i == 1 ? -2 : 1) * (j == 1 ? -2 : 1) * (plane.size.contains_point(x, y) ? plane(x, y) : invalid);
    });
    if (std::isnan(difference)) return;
    square_sum += difference * difference;
    ++count;
  });
  return std::max(std::sqrt(square_sum / std::max(count, 1)) / 6, 1e-4 * std::abs(plane(centre_x, centre_y)));
}

/// The local maximum that steepest ascent over the valid pixels reaches.
SpotPoint find_ascent_peak(const Plane& response, const Plane& gray, SpotPoint start) {
  SpotPoint next = start;
  double max_slope = 0;
  for_each_pixel({3, 3}, [&](int i, int j) {
    const int x = start.first + i - 1;
    const int y = start.second + j - 1;
    if ((i == 1 && j == 1) || !gray.size.contains_point(x, y) || std::isnan(gray(x, y))) return;
    const double slope = (response(x, y) - response(start.first, start.second)) / std::hypot(i - 1, j - 1);
    if (slope <= max_slope) return;
    max_slope = slope;
    next = {x, y};
  });
  return next == start ? start : find_ascent_peak(response, gray, next);
}

/// The lesser and the greater eigenvalue of the negated Hessian.
std::pair<double, double> compute_principal_curvatures(const Plane& response, int x, int y) {
  const auto get_value = [&](int dx, int dy) { return read_mirrored_value(response, x + dx, y + dy); };
  const double xx = 2 * get_value(0, 0) - get_value(-1, 0) - get_value(1, 0);
  const double yy = 2 * get_value(0, 0) - get_value(0, -1) - get_value(0, 1);
  const double xy = (get_value(1, 1) + get_value(-1, -1) - get_value(1, -1) - get_value(-1, 1)) / 4;
  const double root = std::hypot(xx - yy, 2 * xy);
  return {(xx + yy - root) / 2, (xx + yy + root) / 2};
}

}  // namespace

// Reuses the production estimate of the background's noise; spots_test.cpp tests it, and the objects' identity.
ReferenceOutput compute_reference(const Spots& filter, const ReferenceInput& input) {
  StepResult production = input.step_result;
  filter.apply_step(production);
  if (production.resolved_values.empty()) return {.mask = BitGrid(input.get_size())};
  const double noise = production.resolved_values.back().value;

  const double sigma = filter.diameter.value / std::sqrt(8.0);
  const Plane blurred = blur_all_pixels(input.gray, sigma);
  const Plane response = generate_grid<double>(input.get_size(), [&](int x, int y) {
    const double neighbour_sum = read_mirrored_value(blurred, x - 1, y) + read_mirrored_value(blurred, x + 1, y) +
                                 read_mirrored_value(blurred, x, y - 1) + read_mirrored_value(blurred, x, y + 1);
    return (filter.foreground == Foreground::bright ? 1 : -1) * sigma * sigma * (4 * blurred(x, y) - neighbour_sum);
  });
  const double response_per_noise = filter.prominence / (sigma * std::sqrt(2 * std::numbers::pi));
  const auto is_in_spot = [&](int x, int y) {
    if (std::isnan(input.gray(x, y)) || response(x, y) <= 0) return false;
    const auto [peak_x, peak_y] = find_ascent_peak(response, input.gray, {x, y});
    const double peak = response(peak_x, peak_y);
    if (response(x, y) < filter.edge_fraction * peak || peak <= response_per_noise * noise) return false;
    const double min_response = response_per_noise * std::max(noise, compute_noise_around(input.gray, peak_x, peak_y));
    const auto [lesser, greater] = compute_principal_curvatures(response, peak_x, peak_y);
    const double gradient = compute_sobel_gradient(blurred, peak_x, peak_y).magnitude;
    return peak > min_response && 10 * lesser > greater && lesser * sigma * sigma > 0.3 * min_response &&
           peak - sigma * gradient > 0.5 * min_response;
  };
  return {.mask = generate_grid<uint8_t>(input.get_size(), is_in_spot), .allows_mismatches = true};
}

}  // namespace limen::test
