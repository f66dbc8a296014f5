#include "gpu/analysis/outline_tracer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "gpu/core/error.hpp"

namespace limen {
namespace {

constexpr uint32_t visited_edge = UINT32_MAX;

}  // namespace

OutlineTracer::OutlineTracer(const LabelMap& objects) : object_offsets_(size_t{objects.count} + 2) {
  if (objects.count == 0) return;
  if (objects.runs.get_size() >= visited_edge / 2) throw Error("the objects have too many runs to be traced");
  const std::vector<Run> runs = objects.runs.copy_to_vector();
  const std::vector<uint32_t> object_indices = objects.object_indices.copy_to_vector();
  // A counting sort, whose write positions end as the offsets of the following objects.
  for (const uint32_t object_index : object_indices) ++object_offsets_[object_index + 2];
  std::partial_sum(object_offsets_.begin(), object_offsets_.end(), object_offsets_.begin());
  sorted_runs_.resize(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) sorted_runs_[object_offsets_[object_indices[run] + 1]++] = runs[run];
}

uint32_t OutlineTracer::find_part(uint32_t run) {
  while (parent_runs_[run] != run) run = parent_runs_[run] = parent_runs_[parent_runs_[run]];
  return run;
}

void OutlineTracer::visit_row_pairs(auto&& visit) const {
  RowRuns upper{0, 0};
  while (upper.end < runs_.size()) {
    RowRuns lower{upper.end, upper.end + 1};
    while (lower.end < runs_.size() && runs_[lower.end].y == runs_[lower.begin].y) ++lower.end;
    if (upper.begin < upper.end && runs_[upper.begin].y + 1 < runs_[lower.begin].y) {
      visit(upper, RowRuns{upper.end, upper.end});
      upper.begin = upper.end;
    }
    visit(upper, lower);
    upper = lower;
  }
  visit(upper, RowRuns{upper.end, upper.end});
}

void OutlineTracer::join_overlapping_runs(RowRuns upper, RowRuns lower) {
  while (upper.begin < upper.end && lower.begin < lower.end) {
    const Run& above = runs_[upper.begin];
    const Run& below = runs_[lower.begin];
    if (above.begin < below.end && below.begin < above.end) {
      const uint32_t upper_part = find_part(upper.begin);
      const uint32_t lower_part = find_part(lower.begin);
      parent_runs_[std::max(upper_part, lower_part)] = std::min(upper_part, lower_part);
    }
    ++(above.end < below.end ? upper : lower).begin;
  }
}

/// In the order of x, the edges of both rows form pairs, each of which is joined by one horizontal segment.
void OutlineTracer::link_edges(RowRuns upper, RowRuns lower) {
  uint32_t upper_edge = 2 * upper.begin;
  uint32_t lower_edge = 2 * lower.begin;
  const auto is_upper_edge_first = [&] {
    if (upper_edge == 2 * upper.end || lower_edge == 2 * lower.end) return lower_edge == 2 * lower.end;
    const int upper_x = get_edge_x(upper_edge);
    const int lower_x = get_edge_x(lower_edge);
    if (upper_x != lower_x || upper_edge % 2 == lower_edge % 2) return upper_x <= lower_x;
    // Two pixels touch at a corner. Joining those of one part and separating all others keeps each ring simple.
    const bool is_one_part = find_part(upper_edge / 2) == find_part(lower_edge / 2);
    return is_one_part == (upper_edge % 2 == 0);
  };
  const auto take_edge = [&] { return is_upper_edge_first() ? upper_edge++ : lower_edge++; };
  while (upper_edge < 2 * upper.end || lower_edge < 2 * lower.end) {
    const uint32_t first = take_edge();
    const uint32_t second = take_edge();
    const bool does_first_arrive = (first < 2 * upper.end) == (first % 2 == 1);
    next_edges_[does_first_arrive ? first : second] = does_first_arrive ? second : first;
  }
}

void OutlineTracer::follow_ring(uint32_t first_edge) {
  const size_t first_corner = corners_.size();
  for (uint32_t edge = first_edge; next_edges_[edge] != visited_edge;) {
    const int x = get_edge_x(edge);
    const int y = runs_[edge / 2].y + int(edge % 2);
    edge = std::exchange(next_edges_[edge], visited_edge);
    if (get_edge_x(edge) == x) continue;
    corners_.push_back({x, y});
    corners_.push_back({get_edge_x(edge), y});
  }
  const uint32_t part = find_part(first_edge / 2);
  rings_with_parts_.emplace_back(
      part, ObjectOutline::Ring{std::span(corners_).subspan(first_corner), part != first_edge / 2});
}

const ObjectOutline& OutlineTracer::trace_object(uint32_t object_index) {
  runs_ = {sorted_runs_.data() + object_offsets_[object_index],
           sorted_runs_.data() + object_offsets_[object_index + 1]};
  parent_runs_.resize(runs_.size());
  std::iota(parent_runs_.begin(), parent_runs_.end(), 0U);
  visit_row_pairs([this](RowRuns upper, RowRuns lower) { join_overlapping_runs(upper, lower); });
  next_edges_.resize(2 * runs_.size());
  visit_row_pairs([this](RowRuns upper, RowRuns lower) { link_edges(upper, lower); });

  corners_.clear();
  // Two corners for each edge at most, so the rings' spans stay valid.
  corners_.reserve(2 * next_edges_.size());
  rings_with_parts_.clear();
  for (uint32_t edge = 0; edge < next_edges_.size(); edge += 2) {
    if (next_edges_[edge] != visited_edge) follow_ring(edge);
  }
  const auto get_part = [](const auto& entry) { return entry.first; };
  if (!std::ranges::is_sorted(rings_with_parts_, {}, get_part))
    std::ranges::stable_sort(rings_with_parts_, {}, get_part);
  outline_.rings.clear();
  for (const auto& [part, ring] : rings_with_parts_) outline_.rings.push_back(ring);
  return outline_;
}

}  // namespace limen
