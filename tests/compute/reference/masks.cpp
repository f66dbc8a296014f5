#include <algorithm>

#include "gpu/filters/mask/cleanup.hpp"
#include "gpu/filters/mask/morphology.hpp"
#include "gpu/filters/mask/watershed.hpp"
#include "gpu/filters/objects/selection.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/reference/reference.hpp"
#include "tests/compute/reference/windows.hpp"

namespace limen::test {
namespace {

BitGrid classify_valid_pixels(const ReferenceInput& input, auto&& classify_pixel) {
  return generate_grid<uint8_t>(
      input.get_size(), [&](int x, int y) { return std::isnan(input.gray(x, y)) ? 0 : int(classify_pixel(x, y)); });
}

/// Sets each valid pixel to `value` if a valid pixel under the footprint has it.
BitGrid propagate_value(const auto& filter, const ReferenceInput& input, const BitGrid& mask, uint8_t value) {
  const int r = filter.radius;
  return classify_valid_pixels(input, [&](int x, int y) {
    for (int row = std::max(y - r, 0); row <= std::min(y + r, mask.size.height - 1); ++row) {
      for (int column = std::max(x - r, 0); column <= std::min(x + r, mask.size.width - 1); ++column) {
        if (mask(column, row) != value || std::isnan(input.gray(column, row))) continue;
        if (filter.shape == Shape::square || (column - x) * (column - x) + (row - y) * (row - y) <= r * r)
          return value != 0;
      }
    }
    return value == 0;
  });
}

auto make_border_predicate(Size size) {
  return [size](int x, int y) { return x == 0 || y == 0 || x == size.width - 1 || y == size.height - 1; };
}

/// 1 for the pixels of objects within the bounds.
BitGrid select_within_bounds(const auto& filter, const ReferenceInput& input) {
  const LabelGrid labels = label_by_flood_fill(input.mask);
  const std::vector<double> values =
      measure_labels(labels, filter.measure, filter.channel ? input.channels[*filter.channel - 1] : input.gray);
  return classify_valid_pixels(input, [&](int x, int y) {
    if (labels(x, y) == 0) return false;
    const double value = values[labels(x, y) - 1];
    return value >= filter.min.value_or(Quantity{-HUGE_VALF}).value &&
           value <= filter.max.value_or(Quantity{HUGE_VALF}).value;
  });
}

}  // namespace

ReferenceOutput compute_reference(const Erode& filter, const ReferenceInput& input) {
  return {.mask = propagate_value(filter, input, input.mask, 0)};
}
ReferenceOutput compute_reference(const Dilate& filter, const ReferenceInput& input) {
  return {.mask = propagate_value(filter, input, input.mask, 1)};
}

ReferenceOutput compute_reference(const Open& filter, const ReferenceInput& input) {
  return {.mask = propagate_value(filter, input, propagate_value(filter, input, input.mask, 0), 1)};
}

ReferenceOutput compute_reference(const Close& filter, const ReferenceInput& input) {
  return {.mask = propagate_value(filter, input, propagate_value(filter, input, input.mask, 1), 0)};
}

ReferenceOutput compute_reference(const InvertMask& /*filter*/, const ReferenceInput& input) {
  return {.mask = classify_valid_pixels(input, [&](int x, int y) { return input.mask(x, y) == 0; })};
}

ReferenceOutput compute_reference(const FillHoles& filter, const ReferenceInput& input) {
  const LabelGrid holes =
      label_by_flood_fill(generate_grid<uint8_t>(input.get_size(), [&](int x, int y) { return input.mask(x, y) == 0; }),
                          Connectivity::four);
  const BitGrid border_background = select_seeded_labels(holes, make_border_predicate(input.get_size()));
  const std::vector<double> areas = measure_labels(holes, Measure::area);
  double max_hole_area = filter.max_area ? filter.max_area->value : 1 << 30;
  if (filter.max_ratio)
    max_hole_area = std::min(max_hole_area, *filter.max_ratio * compute_reference_typical_area(input.mask));
  return {.mask = classify_valid_pixels(input, [&](int x, int y) {
            return input.mask(x, y) || (!border_background(x, y) && areas[holes(x, y) - 1] <= max_hole_area);
          })};
}

ReferenceOutput compute_reference(const RemoveSmall& filter, const ReferenceInput& input) {
  KeepObjects keep;
  keep.min = filter.min_area;
  return compute_reference(keep, input);
}

ReferenceOutput compute_reference(const ClearBorder& /*filter*/, const ReferenceInput& input) {
  const BitGrid gaps =
      generate_grid<uint8_t>(input.get_size(), [&](int x, int y) { return std::isnan(input.gray(x, y)); });
  const BitGrid margin = select_seeded_labels(label_by_flood_fill(gaps), make_border_predicate(input.get_size()));
  const Plane dilated_margin = compute_window_maxima(generate_grid<double>(input.get_size(), margin), 1);
  const BitGrid border_objects = select_seeded_labels(label_by_flood_fill(input.mask), [&](int x, int y) {
    return make_border_predicate(input.get_size())(x, y) || dilated_margin(x, y) > 0;
  });
  return {.mask =
              classify_valid_pixels(input, [&](int x, int y) { return input.mask(x, y) && !border_objects(x, y); })};
}

ReferenceOutput compute_reference(const KeepObjects& filter, const ReferenceInput& input) {
  return {.mask = select_within_bounds(filter, input)};
}

ReferenceOutput compute_reference(const DropObjects& filter, const ReferenceInput& input) {
  if (!filter.min && !filter.max) return {.mask = input.mask};
  const BitGrid dropped = select_within_bounds(filter, input);
  return {.mask = classify_valid_pixels(input, [&](int x, int y) { return input.mask(x, y) && !dropped(x, y); })};
}

ReferenceOutput compute_reference(const SetConnectivity& /*filter*/, const ReferenceInput& input) {
  return {.mask = input.mask};
}

ReferenceOutput compute_reference(const Watershed& filter, const ReferenceInput& input) {
  const BitGrid filled_mask = bridge_invalid_gaps(input.mask, input.gray);
  const Plane squared = compute_squared_distances(filled_mask);
  const auto heights =
      generate_grid<float>(input.get_size(), [&](int x, int y) { return std::sqrt(float(squared(x, y))); });
  return {.mask = classify_valid_pixels(input, split_basins(filled_mask, heights.cells, filter.depth))};
}

}  // namespace limen::test
