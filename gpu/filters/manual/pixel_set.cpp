#include "gpu/filters/manual/pixel_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace limen {
namespace {

/// Has a margin on both sides, so that runs of different rows never touch, even after dilation.
constexpr int64_t raster_pitch = int64_t{max_side} + 4;

int64_t get_raster_position(int x, int y) { return (y + 1) * raster_pitch + x + 1; }

/// Appends the runs of the pixels whose centres are closer than `radius` to the segment from `a` to `b`.
void append_capsule_runs(std::vector<Run>& runs, Point a, Point b, double radius, Size size) {
  const double length = std::hypot(b.x - a.x, b.y - a.y);
  const auto clamp_index = [](double value, int limit) { return int(std::clamp<double>(value, 0, limit)); };
  const int end_row = clamp_index(std::max(a.y, b.y) + radius + 1, size.height);
  for (int y = clamp_index(std::min(a.y, b.y) - radius, size.height); y < end_row; ++y) {
    double left = HUGE_VAL;
    double right = -HUGE_VAL;
    const auto add_span = [&](double centre, double half_width) {
      left = std::min(left, centre - half_width);
      right = std::max(right, centre + half_width);
    };
    // The capsule is convex, so the row crosses it between the extremes of its two discs and two sides.
    for (const Point end : {a, b}) {
      const double dy = y + 0.5 - end.y;
      if (std::abs(dy) < radius) add_span(end.x, std::sqrt(radius * radius - dy * dy));
    }
    for (const double offset : {-radius, radius}) {
      if (a.y == b.y) break;
      const Point start{a.x + offset * (b.y - a.y) / length, a.y - offset * (b.x - a.x) / length};
      const double fraction = (y + 0.5 - start.y) / (b.y - a.y);
      if (fraction >= 0 && fraction <= 1) add_span(start.x + fraction * (b.x - a.x), 0);
    }
    const Run run{y, clamp_index(std::floor(left + 0.5), size.width), clamp_index(std::ceil(right - 0.5), size.width)};
    if (run.begin < run.end) runs.push_back(run);
  }
}

}  // namespace

PixelSet::PixelSet(std::vector<Run> runs) {
  std::ranges::sort(runs, {}, [](const Run& run) { return get_raster_position(run.begin, run.y); });
  for (const Run& run : runs) {
    const int64_t begin = get_raster_position(run.begin, run.y);
    if (bounds_.empty() || begin > bounds_.back()) bounds_.insert(bounds_.end(), 2, begin);
    bounds_.back() = std::max(bounds_.back(), begin + run.get_length());
  }
}

PixelSet PixelSet::make_stroke(std::span<const Point> points, double radius, Size size) {
  std::vector<Run> runs;
  for (size_t i = 0; i < points.size(); ++i) {
    const auto [x, y] = points[i];
    if (x >= 0 && y >= 0 && x < size.width && y < size.height) runs.push_back({int(y), int(x), int(x) + 1});
    append_capsule_runs(runs, points[i > 0 ? i - 1 : 0], points[i], radius, size);
  }
  return PixelSet(std::move(runs));
}

std::vector<Run> PixelSet::get_runs() const {
  std::vector<Run> runs;
  runs.reserve(bounds_.size() / 2);
  for (size_t i = 0; i < bounds_.size(); i += 2) {
    const int begin = int(bounds_[i] % raster_pitch) - 1;
    runs.push_back({int(bounds_[i] / raster_pitch) - 1, begin, begin + int(bounds_[i + 1] - bounds_[i])});
  }
  return runs;
}

std::vector<PixelSet> PixelSet::find_components() const {
  const size_t run_count = bounds_.size() / 2;
  std::vector<size_t> parents(run_count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto find_root = [&](size_t run) {
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return run;
  };
  for (size_t run = 0, first_above = 0; run < run_count; ++run) {
    while (bounds_[2 * first_above + 1] + raster_pitch < bounds_[2 * run]) ++first_above;
    for (size_t above = first_above; bounds_[2 * above] + raster_pitch <= bounds_[2 * run + 1]; ++above) {
      const auto [root, other] = std::minmax({find_root(run), find_root(above)});
      parents[other] = root;
    }
  }
  std::vector<PixelSet> components;
  std::vector<size_t> component_indices(run_count);
  for (size_t run = 0; run < run_count; ++run) {
    if (parents[run] == run) {
      component_indices[run] = components.size();
      components.emplace_back();
    }
    std::vector<int64_t>& bounds = components[component_indices[find_root(run)]].bounds_;
    bounds.insert(bounds.end(), {bounds_[2 * run], bounds_[2 * run + 1]});
  }
  return components;
}

PixelSet PixelSet::dilate_set() const {
  std::vector<Run> runs;
  for (const auto [y, begin, end] : get_runs())
    runs.insert(runs.end(), {{y - 1, begin - 1, end + 1}, {y, begin - 1, end + 1}, {y + 1, begin - 1, end + 1}});
  return PixelSet(std::move(runs));
}

PixelSet PixelSet::combine_sets(const PixelSet& other, bool (*contains)(bool, bool)) const {
  PixelSet result;
  const auto get_bound = [](const PixelSet& set, size_t i) {
    return i < set.bounds_.size() ? set.bounds_[i] : INT64_MAX;
  };
  // A position is in a set if an odd number of the set's bounds are at or before it.
  for (size_t i = 0, j = 0; i < bounds_.size() || j < other.bounds_.size();) {
    const int64_t position = std::min(get_bound(*this, i), get_bound(other, j));
    i += get_bound(*this, i) == position ? 1 : 0;
    j += get_bound(other, j) == position ? 1 : 0;
    if (contains(i % 2 == 1, j % 2 == 1) != (result.bounds_.size() % 2 == 1)) result.bounds_.push_back(position);
  }
  return result;
}

PixelSet PixelSet::operator&(const PixelSet& other) const {
  if (is_empty() || other.is_empty() || bounds_.back() < other.bounds_[0] || other.bounds_.back() < bounds_[0])
    return {};
  return combine_sets(other, [](bool a, bool b) { return a && b; });
}

PixelSet PixelSet::operator|(const PixelSet& other) const {
  return combine_sets(other, [](bool a, bool b) { return a || b; });
}

PixelSet PixelSet::operator-(const PixelSet& other) const {
  return combine_sets(other, [](bool a, bool b) { return a && !b; });
}

}  // namespace limen
