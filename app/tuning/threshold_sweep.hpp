#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "app/tuning/result_warning.hpp"
#include "app/tuning/variation_runner.hpp"

namespace limen {

/// Mask statistics as a function of a global threshold's level, or of a local threshold's primary parameter.
struct ThresholdSweep {
  struct Point {
    double level;
    MaskStatistics statistics;
  };

  /// A range of levels over which one statistic is nearly constant.
  struct StableInterval {
    double low;
    double high;
    Point midpoint;
  };

  /// Sorted by ascending level.
  std::vector<Point> points;
  std::vector<StableInterval> stable_count_intervals;
  std::vector<StableInterval> stable_area_intervals;
  /// Stable intervals exclude the levels at which this warning applies.
  std::optional<ResultWarning> warning;
};

/// The levels to evaluate: multiples of `unit` from `low` to `high`.
struct SweepRange {
  double low;
  double high;
  double unit;
  std::function<Step(double level)> make_threshold;
};

/// Evaluates `range`, halving the spacing in each pass. Calls `on_progress` after each point with the partial sweep and
/// the completed fraction. No further pass starts after `timeout`.
ThresholdSweep compute_threshold_sweep(
    VariationRunner& runner, const SweepRange& range, std::chrono::seconds timeout,
    const std::function<void(const ThresholdSweep&, double fraction_done)>& on_progress);

}  // namespace limen
