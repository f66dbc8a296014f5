#include "tests/compute/reference/labels.hpp"

#include "gpu/filters/labels/expand_labels.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/reference/reference.hpp"

namespace limen::test {
namespace {

ReferenceOutput number_valid_values(const ReferenceInput& given, auto&& get_value) {
  return {.labels = number_values(given.get_size(), [&](int x, int y) {
            return std::isnan(given.gray(x, y)) ? 0 : double(get_value(x, y));
          })};
}

}  // namespace

LabelGrid find_nearest_labels(const LabelGrid& labels, double max_distance, double aspect) {
  const int max_dx = int(max_distance);
  const int max_dy = int(max_distance / aspect);
  return generate_grid<uint32_t>(labels.size, [&](int x, int y) {
    uint32_t nearest = 0;
    double min_square = HUGE_VAL;
    for (int column = std::max(x - max_dx, 0); column <= std::min(x + max_dx, labels.size.width - 1); ++column) {
      for (int row = std::max(y - max_dy, 0); row <= std::min(y + max_dy, labels.size.height - 1); ++row) {
        if (labels(column, row) == 0) continue;
        const double square = (column - x) * (column - x) + (row - y) * aspect * (row - y) * aspect;
        if (square >= min_square || square > max_distance * max_distance) continue;
        min_square = square;
        nearest = labels(column, row);
      }
    }
    return nearest;
  });
}

std::map<uint32_t, uint32_t> find_parent_labels(const LabelGrid& children, const LabelGrid& parents) {
  std::map<uint32_t, std::map<uint32_t, int>> overlaps;
  for_each_pixel(children.size, [&](int x, int y) {
    if (children(x, y) != 0 && parents(x, y) != 0) ++overlaps[children(x, y)][parents(x, y)];
  });
  std::map<uint32_t, uint32_t> parent_labels;
  for (const auto& [child, areas] : overlaps) {
    parent_labels[child] = std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
  }
  return parent_labels;
}

LabelGrid unite_labels(const LabelGrid& labels, const LabelGrid& added) {
  const std::map<uint32_t, uint32_t> parents = find_parent_labels(added, labels);
  return generate_grid<uint32_t>(labels.size, [&](int x, int y) {
    if (labels(x, y) != 0 || added(x, y) == 0) return labels(x, y);
    return parents.contains(added(x, y)) ? parents.at(added(x, y)) : added(x, y) + uint32_t(labels.size.get_area());
  });
}

ReferenceOutput compute_reference(const CopyLayer& /*filter*/, const ReferenceInput& input) {
  return {.labels = input.layer_labels};
}

ReferenceOutput compute_reference(const ImportLabels& /*filter*/, const ReferenceInput& input) {
  return number_valid_values(input, input.gray);
}

ReferenceOutput compute_reference(const ExpandLabels& filter, const ReferenceInput& input) {
  return number_valid_values(input, find_nearest_labels(label_by_flood_fill(input.mask), filter.distance.value));
}

ReferenceOutput compute_reference(const SubtractLayer& /*filter*/, const ReferenceInput& input) {
  const LabelGrid labels = label_by_flood_fill(input.mask);
  return number_valid_values(input, [&](int x, int y) { return input.layer_labels(x, y) == 0 ? labels(x, y) : 0; });
}

ReferenceOutput compute_reference(const IntersectLayer& /*filter*/, const ReferenceInput& input) {
  const LabelGrid labels = label_by_flood_fill(input.mask);
  return number_valid_values(input, [&](int x, int y) { return input.layer_labels(x, y) != 0 ? labels(x, y) : 0; });
}

ReferenceOutput compute_reference(const AddLayer& /*filter*/, const ReferenceInput& input) {
  return number_valid_values(input, unite_labels(label_by_flood_fill(input.mask), input.layer_labels));
}

ReferenceOutput compute_reference(const XorLayer& /*filter*/, const ReferenceInput& input) {
  const LabelGrid united = unite_labels(label_by_flood_fill(input.mask), input.layer_labels);
  return number_valid_values(
      input, [&](int x, int y) { return input.mask(x, y) != 0 && input.layer_labels(x, y) != 0 ? 0 : united(x, y); });
}

ReferenceOutput compute_reference(const AssignParent& /*filter*/, const ReferenceInput& input) {
  const LabelGrid labels = label_by_flood_fill(input.mask);
  const std::map<uint32_t, uint32_t> parents = find_parent_labels(labels, input.layer_labels);
  return number_valid_values(input, [&](int x, int y) { return parents.contains(labels(x, y)) ? labels(x, y) : 0; });
}

}  // namespace limen::test
