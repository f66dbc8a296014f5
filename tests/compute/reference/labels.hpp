#pragma once

#include <map>

#include "tests/compute/grid.hpp"

namespace limen::test {

/// Numbers the distinct non-zero values of `get_value(x, y)` from 1, in raster order.
LabelGrid number_values(Size size, auto&& get_value) {
  std::map<double, uint32_t> numbers;
  return generate_grid<uint32_t>(size, [&](int x, int y) {
    const auto value = double(get_value(x, y));
    return value == 0 ? 0 : numbers.try_emplace(value, uint32_t(numbers.size() + 1)).first->second;
  });
}

/// Each pixel's nearest label within `max_distance` pixel widths, by exhaustive search; not renumbered.
LabelGrid find_nearest_labels(const LabelGrid& labels, double max_distance, double aspect = 1);
/// For each label of `children`, the label of `parents` with the largest overlap. Children without one are missing.
std::map<uint32_t, uint32_t> find_parent_labels(const LabelGrid& children, const LabelGrid& parents);
/// The objects of add-layer; not renumbered.
LabelGrid unite_labels(const LabelGrid& labels, const LabelGrid& added);

}  // namespace limen::test
