#include "tests/compute/reference/cells.hpp"

#include <numeric>
#include <queue>

#include "gpu/filters/labels/grow_cells.hpp"
#include "tests/compute/reference/labels.hpp"
#include "tests/compute/reference/reference.hpp"

namespace limen::test {
namespace {

/// Floods `mask` in the order of cost, with steps rounded to 1 / `cost_per_width` of a pixel's width.
LabelGrid flood_by_priority(LabelGrid labels, const BitGrid& mask, const Plane& levels, double cost_per_width,
                            double max_cost, double aspect) {
  const auto visit_neighbours = [&](int x, int y, auto&& visit) {
    for_each_pixel({3, 3}, [&](int column, int row) {
      const int dx = column - 1;
      const int dy = row - 1;
      if ((dx != 0 || dy != 0) && labels.size.contains_point(x + dx, y + dy))
        visit(x + dx, y + dy, std::round(std::hypot(dx, dy * aspect) * cost_per_width));
    });
  };
  Plane costs(labels.size, HUGE_VAL);
  using Entry = std::tuple<double, int, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for_each_pixel(labels.size, [&](int x, int y) {
    if (labels(x, y) != 0) queue.emplace(costs(x, y) = 0, x, y);
  });
  while (!queue.empty()) {
    const auto [cost, x, y] = queue.top();
    queue.pop();
    if (cost > costs(x, y)) continue;
    double min_arrival = HUGE_VAL;
    visit_neighbours(x, y, [&](int other_x, int other_y, double step) {
      if (cost > 0 && costs(other_x, other_y) + step < min_arrival) {
        min_arrival = costs(other_x, other_y) + step;
        labels(x, y) = labels(other_x, other_y);
      }
      if (mask(other_x, other_y) == 0) return;
      const double other_cost = std::max(cost + step, levels(other_x, other_y) * 65536);
      if (other_cost <= max_cost && other_cost < costs(other_x, other_y))
        queue.emplace(costs(other_x, other_y) = other_cost, other_x, other_y);
    });
  }
  return labels;
}

}  // namespace

LabelGrid grow_reference_cells(const LabelGrid& seeds, const BitGrid& mask, const Plane* levels, double max_distance,
                               double aspect) {
  LabelGrid nearest = flood_by_priority(seeds, mask, Plane(mask.size), 256, max_distance * 256, aspect);
  if (!levels) return nearest;
  const BitGrid in_range = generate_grid<uint8_t>(mask.size, [&](int x, int y) { return nearest(x, y) != 0; });
  return flood_by_priority(seeds, in_range, *levels, 16, HUGE_VAL, aspect);
}

Colocalisation compute_reference_colocalisation(const std::vector<Plane>& channels, const std::vector<BitGrid>& masks,
                                                const BitGrid& selection) {
  std::vector<size_t> pixels;
  for (size_t i = 0; i < selection.cells.size(); ++i) {
    if (selection.cells[i] != 0 && !std::isnan(channels[0].cells[i] + channels[1].cells[i])) pixels.push_back(i);
  }
  const auto compute_mean = [&](auto&& get_value) {
    return std::transform_reduce(pixels.begin(), pixels.end(), 0.0, std::plus{},
                                 [&](size_t i) { return double(get_value(i)); }) /
           double(pixels.size());
  };
  Colocalisation result{};
  double means[2];
  for (int index = 0; index < 2; ++index) {
    const std::vector<double>& values = channels[index].cells;
    const std::vector<uint8_t>& other_mask = masks[1 - index].cells;
    means[index] = compute_mean([&](size_t i) { return values[i]; });
    result.overlaps[index] = compute_mean([&](size_t i) { return other_mask[i]; });
    result.manders[index] = std::ranges::any_of(pixels, [&](size_t i) { return values[i] < 0; })
                                ? invalid
                                : compute_mean([&](size_t i) { return values[i] * other_mask[i]; }) / means[index];
  }
  const auto compute_covariance = [&](int a, int b) {
    return compute_mean(
        [&](size_t i) { return (channels[a].cells[i] - means[a]) * (channels[b].cells[i] - means[b]); });
  };
  result.pearson = compute_covariance(0, 1) / std::sqrt(compute_covariance(0, 0) * compute_covariance(1, 1));
  return result;
}

ReferenceOutput compute_reference(const GrowCells& filter, const ReferenceInput& input) {
  const Size size = input.get_size();
  auto [first, last] = input.step_result.gray.get_histogram_range();
  if (filter.boundaries == BoundaryPolarity::dark) std::swap(first, last);
  // In float, because a level that is rounded differently could move a boundary far.
  const float scale = first == last ? 0 : float(65000 / (last - first));
  const Plane levels = generate_grid<double>(size, [&](int x, int y) {
    return std::floor(std::clamp((float(input.gray(x, y)) - float(first)) * scale + 0.5F, 0.F, 65000.F));
  });
  const LabelGrid cells =
      grow_reference_cells(input.layer_labels, input.mask, filter.method == GrowthMethod::signal ? &levels : nullptr,
                           filter.distance ? filter.distance->value : HUGE_VAL);
  return {.labels = number_values(size, cells)};
}

// It changes no object; cells_test.cpp checks its numbers.
ReferenceOutput compute_reference(const Colocalise& /*filter*/, const ReferenceInput& input) {
  return {.mask = input.mask};
}

}  // namespace limen::test
