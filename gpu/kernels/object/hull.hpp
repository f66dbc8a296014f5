#pragma once

#include "gpu/kernels/object/object_sums.hpp"

// Convex hulls of the pixel corners of each object. An object has one slot for each horizontal grid line: its row count
// plus 1.
namespace limen {

struct HullVertex {
  int x;
  int y;
};

struct CountHullSlots {
  const ObjectExtents* extents;
  uint32_t* slots;

  constexpr void operator()(uint32_t object) const { slots[object] = extents[object].bottom - extents[object].top + 1; }
};

/// The outermost corners on each line. The left side is mirrored to `max_side - x`, so that both sides are maxima,
/// start from zeroed memory, and take the same code. A line between two parts stays 0, and so off the hull.
struct HullSides {
  const ObjectExtents* extents;
  const uint32_t* first_slots;
  HullVertex* left;
  HullVertex* right;
};

struct AddRunToHull {
  const Run* runs;
  const uint32_t* object_indices;
  uint32_t count;
  /// The objects that `sides` holds.
  uint32_t first_object;
  uint32_t object_count;
  HullSides sides;

  LIMEN_HOST_DEVICE void operator()(uint32_t index) const {
    const Run run = runs[index];
    const uint32_t object = object_indices[index] - first_object;
    if (object >= object_count) return;
    const uint32_t first = sides.first_slots[object] + (run.y - sides.extents[object].top);
    // Only a row's first and last run update the slot; otherwise thousands of runs of a fragmented object would contend
    // for it.
    const auto is_sibling = [&](uint32_t other) {
      return other < count && object_indices[other] == object_indices[index] && runs[other].y == run.y;
    };
    for (uint32_t slot = first; slot <= first + 1; ++slot) {
      if (!is_sibling(index - 1)) update_atomic_max(sides.left[slot].x, max_side - run.begin);
      if (!is_sibling(index + 1)) update_atomic_max(sides.right[slot].x, run.end);
    }
  }
};

struct HullMeasures {
  /// In pixels.
  double area;
  /// In calibrated units.
  double diameter;
};

struct MeasureHull {
  HullSides sides;
  double pixel_width;
  double pixel_height;
  HullMeasures* hulls;

  /// Andrew's monotone chain, in place. Returns the remaining vertex count.
  static constexpr int make_convex_chain(HullVertex* side, int line_count) {
    int size = 0;
    for (int y = 0; y < line_count; ++y) {
      const HullVertex next{side[y].x, y};
      for (; size >= 2; --size) {
        const HullVertex a = side[size - 2];
        const HullVertex b = side[size - 1];
        if (int64_t{b.x - a.x} * (next.y - a.y) > int64_t{next.x - a.x} * (b.y - a.y)) break;
      }
      side[size++] = next;
    }
    return size;
  }

  static constexpr int64_t compute_doubled_area(const HullVertex* side, int size) {
    int64_t area = 0;
    for (int i = 1; i < size; ++i) area += int64_t{side[i].x + side[i - 1].x} * (side[i].y - side[i - 1].y);
    return area;
  }

  LIMEN_HOST_DEVICE void operator()(uint32_t object) const {
    const int row_count = sides.extents[object].bottom - sides.extents[object].top;
    HullVertex* left = sides.left + sides.first_slots[object];
    HullVertex* right = sides.right + sides.first_slots[object];
    const int left_count = make_convex_chain(left, row_count + 1);
    const int right_count = make_convex_chain(right, row_count + 1);
    // The farthest pair of vertices is antipodal, so it has one vertex on each side.
    double max_squared_distance = 0;
    for (int i = 0; i < left_count; ++i) {
      for (int j = 0; j < right_count; ++j) {
        const double dx = (right[j].x + left[i].x - max_side) * pixel_width;
        const double dy = (right[j].y - left[i].y) * pixel_height;
        max_squared_distance = max_value(max_squared_distance, dx * dx + dy * dy);
      }
    }
    const int64_t twice_area = compute_doubled_area(left, left_count) + compute_doubled_area(right, right_count);
    hulls[object] = {double(twice_area - int64_t{2} * max_side * row_count) / 2, std::sqrt(max_squared_distance)};
  }
};

}  // namespace limen
