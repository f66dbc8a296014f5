#pragma once

#include <functional>
#include <vector>

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"

namespace limen {

/// Counts of valid pixels in equal-width bins. The first and last bins are non-empty, unless `counts` is empty.
struct Histogram {
  /// The value at the centre of bin 0, and the distance between bins.
  double origin = 0;
  double step = 1;
  /// Whether each bin represents exactly one integer value.
  bool is_integer = true;
  std::vector<uint64_t> counts;

  int get_bin_count() const { return int(counts.size()); }
  double get_bin_value(int bin) const { return origin + bin * step; }
  double get_min_value() const { return origin; }
  double get_max_value() const { return counts.empty() ? origin : get_bin_value(get_bin_count() - 1); }
  /// The threshold that separates `bin` (at or below it) from the next bin (above it).
  double get_level_after(int bin) const { return is_integer ? get_bin_value(bin) : get_bin_value(bin) + step / 2; }
  uint64_t get_total_count() const;
  /// Bins `first` to `last` inclusive, with leading and trailing empty bins removed. At least one must be non-empty.
  Histogram slice_bins(int first, int last) const;
  /// The first bin whose cumulative count reaches `fraction` of the total.
  int find_quantile_bin(double fraction) const;
  /// The minimum and maximum value, excluding a few distant hot or dead pixels.
  std::pair<double, double> find_inlier_range() const;
  double compute_quantile(double fraction) const { return get_bin_value(find_quantile_bin(fraction)); }
};

/// Rebins an integer histogram from its minimum to its maximum, with the greatest common divisor of the value
/// differences as the step.
Histogram coarsen_to_common_step(Histogram histogram);

using PlaneVisitor = std::function<void(const AnyImage& image, const BitMask& valid)>;
/// Calls a visitor for each of several planes of one pixel type. May be invoked more than once.
using PlaneEnumerator = std::function<void(const PlaneVisitor&)>;

/// The full-depth histogram; docs/results.md says how its bins are chosen.
Histogram make_histogram(const PlaneEnumerator& planes);
Histogram make_histogram(const AnyImage& image, const BitMask& valid);

}  // namespace limen
