#pragma once

#include "gpu/core/label_map.hpp"
#include "gpu/core/measure.hpp"
#include "gpu/core/multi_channel_image.hpp"
#include "tests/compute/grid.hpp"

namespace limen::test {

/// Labels start at 1, in raster order.
LabelGrid label_by_flood_fill(const BitGrid& mask, Connectivity connectivity = Connectivity::eight);
/// The objects that have a pixel for which `is_seed(x, y)`.
BitGrid select_seeded_labels(const LabelGrid& labels, auto&& is_seed) {
  std::vector<bool> is_seeded(labels.cells.size() + 1);
  for_each_pixel(labels.size, [&](int x, int y) {
    if (labels(x, y) != 0 && is_seed(x, y)) is_seeded[labels(x, y)] = true;
  });
  return generate_grid<uint8_t>(labels.size, [&](int x, int y) -> bool { return is_seeded[labels(x, y)]; });
}

/// One value per object.
std::vector<double> measure_labels(const LabelGrid& labels, Measure measure, const Plane& channel = {},
                                   const PixelSize& scale = {});
/// The squared distance to the nearest clear pixel; 65000² if there is none.
Plane compute_squared_distances(const BitGrid& mask);
/// The median object area, weighted by the square root of the area.
double compute_reference_typical_area(const BitGrid& mask);
/// `mask` with small gaps of invalid pixels inside objects filled.
BitGrid bridge_invalid_gaps(const BitGrid& mask, const Plane& gray);
/// The watershed of the height map `heights`.
BitGrid split_basins(const BitGrid& mask, const std::vector<float>& heights, float depth);

}  // namespace limen::test
