#pragma once

#include <span>
#include <vector>

#include "gpu/core/label_map.hpp"

namespace limen {

/// The boundary of one object along the edges of its pixels, so that the enclosed area is its pixel count. It is a
/// valid multipolygon in the OGC's sense: no ring touches itself, and pixels that are joined only by a corner are in
/// different polygons.
struct ObjectOutline {
  struct Corner {
    int x;
    int y;

    bool operator==(const Corner&) const = default;
  };

  struct Ring {
    /// Without a repeated first corner. The signed area is positive for an exterior ring and negative for a hole.
    std::span<const Corner> corners;
    bool is_hole = false;
  };

  /// Each exterior ring is followed by its holes.
  std::vector<Ring> rings;
};

/// Traces the objects of a label map on the host, in time proportional to the number of runs.
class OutlineTracer {
 public:
  /// `objects` may be on any back end.
  explicit OutlineTracer(const LabelMap& objects);

  /// The result is valid until the next call.
  const ObjectOutline& trace_object(uint32_t object_index);

 private:
  /// The runs [begin, end) of the current object, which are all of its runs in one row.
  struct RowRuns {
    uint32_t begin;
    uint32_t end;
  };

  int get_edge_x(uint32_t edge) const { return edge % 2 == 0 ? runs_[edge / 2].begin : runs_[edge / 2].end; }
  uint32_t find_part(uint32_t run);
  /// Calls `visit(upper, lower)` for each horizontal line that touches a run; either row may be empty.
  void visit_row_pairs(auto&& visit) const;
  void join_overlapping_runs(RowRuns upper, RowRuns lower);
  void link_edges(RowRuns upper, RowRuns lower);
  void follow_ring(uint32_t first_edge);

  /// Sorted by object, then in raster order.
  std::vector<Run> sorted_runs_;
  std::vector<uint32_t> object_offsets_;

  /// Of the current object. Edge 2 i is the left side of run i, and is followed upwards; edge 2 i + 1 is its right
  /// side, and is followed downwards.
  std::span<const Run> runs_;
  std::vector<uint32_t> next_edges_;
  /// A union-find forest whose roots are the first runs of the object's 4-connected parts.
  std::vector<uint32_t> parent_runs_;
  std::vector<ObjectOutline::Corner> corners_;
  std::vector<std::pair<uint32_t, ObjectOutline::Ring>> rings_with_parts_;
  ObjectOutline outline_;
};

}  // namespace limen
