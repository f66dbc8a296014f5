#include "app/tuning/threshold_sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "gpu/recipe/levels.hpp"

namespace limen {
namespace {

constexpr int max_sweep_intervals = 128;
/// Evaluated even after the timeout.
constexpr int min_sweep_intervals = 32;
/// The maximum relative variation of a statistic within a stable interval.
constexpr double max_stable_variation = 0.05;
/// The minimum width of a stable interval, as a fraction of the sweep range.
constexpr double min_stable_fraction = 0.08;
constexpr size_t max_stable_intervals = 3;

using SweepPoints = std::span<const ThresholdSweep::Point>;

/// An empty or nearly full mask is stable but meaningless.
bool is_trivial_mask(const MaskStatistics& statistics) {
  return statistics.object_count == 0 || statistics.area_fraction > 0.9;
}

SweepPoints find_widest_stable_run(SweepPoints points, double (*get_statistic)(const MaskStatistics&)) {
  SweepPoints widest;
  for (size_t first = 0; first < points.size(); ++first) {
    double min_statistic = get_statistic(points[first].statistics);
    double max_statistic = min_statistic;
    for (size_t last = first; last < points.size() && !is_trivial_mask(points[last].statistics); ++last) {
      min_statistic = std::min(min_statistic, get_statistic(points[last].statistics));
      max_statistic = std::max(max_statistic, get_statistic(points[last].statistics));
      if (max_statistic - min_statistic > max_stable_variation * max_statistic) break;
      if (widest.empty() || points[last].level - points[first].level > widest.back().level - widest.front().level) {
        widest = points.subspan(first, last - first + 1);
      }
    }
  }
  return widest;
}

void collect_stable_intervals(SweepPoints points, double (*get_statistic)(const MaskStatistics&), double min_width,
                              std::vector<ThresholdSweep::StableInterval>& intervals) {
  const SweepPoints run = find_widest_stable_run(points, get_statistic);
  if (run.size() < 3 || run.back().level - run.front().level < min_width) return;
  const double centre = std::midpoint(run.front().level, run.back().level);
  const auto get_centre_distance = [&](const ThresholdSweep::Point& point) { return std::abs(point.level - centre); };
  intervals.push_back({run.front().level, run.back().level, std::ranges::min(run, {}, get_centre_distance)});
  collect_stable_intervals({points.data(), run.data()}, get_statistic, min_width, intervals);
  collect_stable_intervals(points.subspan(run.data() - points.data() + run.size()), get_statistic, min_width,
                           intervals);
}

std::vector<ThresholdSweep::StableInterval> find_stable_intervals(SweepPoints points,
                                                                  double (*get_statistic)(const MaskStatistics&)) {
  std::vector<ThresholdSweep::StableInterval> intervals;
  if (points.empty()) return intervals;
  collect_stable_intervals(points, get_statistic, min_stable_fraction * (points.back().level - points.front().level),
                           intervals);
  std::ranges::sort(intervals, {},
                    [](const auto& interval) { return std::pair(interval.low - interval.high, interval.low); });
  // A slow drift splits into several similar intervals; report only the widest.
  std::vector<ThresholdSweep::StableInterval> distinct;
  for (const ThresholdSweep::StableInterval& interval : intervals) {
    const auto is_similar = [&](const ThresholdSweep::StableInterval& wider) {
      const auto [min_statistic, max_statistic] =
          std::minmax({get_statistic(wider.midpoint.statistics), get_statistic(interval.midpoint.statistics)});
      return max_statistic - min_statistic <= 2 * max_stable_variation * max_statistic;
    };
    if (distinct.size() < max_stable_intervals && std::ranges::none_of(distinct, is_similar))
      distinct.push_back(interval);
  }
  return distinct;
}

void update_stable_intervals(ThresholdSweep& sweep) {
  std::vector<ThresholdSweep::Point> points = sweep.points;
  for (ThresholdSweep::Point& point : points) {
    if (is_warning_applicable(sweep.warning, point.statistics.area_fraction)) point.statistics = {};
  }
  sweep.stable_count_intervals =
      find_stable_intervals(points, [](const MaskStatistics& statistics) { return double(statistics.object_count); });
  // Use the smaller of the two area fractions; otherwise a mask that covers most of the image would always seem stable.
  sweep.stable_area_intervals = find_stable_intervals(points, [](const MaskStatistics& statistics) {
    return std::min(statistics.area_fraction, 1 - statistics.area_fraction);
  });
}

}  // namespace

ThresholdSweep compute_threshold_sweep(VariationRunner& runner, const SweepRange& range, std::chrono::seconds timeout,
                                       const std::function<void(const ThresholdSweep&, double)>& on_progress) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  ThresholdSweep sweep;
  sweep.warning = find_result_warning(runner.get_baseline_result());
  for (int interval_count = 4; interval_count <= max_sweep_intervals; interval_count *= 2) {
    if (interval_count > min_sweep_intervals && std::chrono::steady_clock::now() > deadline) break;
    for (int i = 0; i <= interval_count; ++i) {
      const double level = round_to_multiple(std::lerp(range.low, range.high, double(i) / interval_count), range.unit);
      const auto position = std::ranges::lower_bound(sweep.points, level, {}, &ThresholdSweep::Point::level);
      if (position != sweep.points.end() && position->level == level) continue;
      sweep.points.insert(position,
                          {level, compute_mask_statistics(runner.run_with_step(range.make_threshold(level)))});
      on_progress(sweep, double(sweep.points.size()) / (max_sweep_intervals + 1));
    }
    update_stable_intervals(sweep);
  }
  return sweep;
}

}  // namespace limen
