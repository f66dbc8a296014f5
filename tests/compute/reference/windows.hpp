#pragma once

#include "tests/compute/grid.hpp"

// Naive window operations. All mirror the border, skip invalid pixels, and leave those invalid.
namespace limen::test {

int reflect_coordinate(int index, int size);
/// The minimum and maximum valid value.
std::pair<double, double> find_plane_range(const Plane& plane);

Plane blur_plane(const Plane& plane, double sigma);
Plane compute_window_minima(const Plane& plane, int radius);
Plane compute_window_maxima(const Plane& plane, int radius);
double compute_median_at(const Plane& plane, int x, int y, int radius);
Plane compute_window_medians(const Plane& plane, int radius);

/// In values per pixel.
struct SobelGradient {
  double horizontal, vertical, magnitude;
};
SobelGradient compute_sobel_gradient(const Plane& plane, int x, int y);
/// Returns the centre's value if the neighbour is invalid.
double get_neighbour_value(const Plane& plane, int x, int y, int dx, int dy);

/// Defined at every pixel whose window contains a valid pixel.
struct WindowMoments {
  Plane count, mean, deviation;
};
WindowMoments compute_window_moments(const Plane& plane, int radius);

Plane map_valid_pixels(const Plane& plane, auto&& compute_value) {
  return generate_grid<double>(plane.size,
                               [&](int x, int y) { return std::isnan(plane(x, y)) ? invalid : compute_value(x, y); });
}

}  // namespace limen::test
