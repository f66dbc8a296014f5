#include "gpu/analysis/histogram_shape.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace limen {
namespace {

/// The first bin at which the cumulative count exceeds `pixel_count`, scanning upward if `direction` is 1 and downward
/// if it is -1.
int skip_pixels(const Histogram& histogram, int direction, uint64_t pixel_count) {
  int bin = direction > 0 ? 0 : histogram.get_bin_count() - 1;
  for (uint64_t cumulative_count = histogram.counts[bin]; cumulative_count <= pixel_count;
       cumulative_count += histogram.counts[bin])
    bin += direction;
  return bin;
}

/// The last non-empty bin reachable from `start` in `direction` without crossing a gap of more than `max_gap` bins.
int find_connected_end(const Histogram& histogram, int start, int direction, int max_gap) {
  int end = start;
  for (int bin = start; bin >= 0 && bin < histogram.get_bin_count() && std::abs(bin - end) <= max_gap;
       bin += direction) {
    if (histogram.counts[bin] != 0) end = bin;
  }
  return end;
}

struct Moments {
  double mean = 0;
  double variance = 0;
  double skewness = 0;
  double kurtosis = 0;
};

/// The moments of bins `first` to `last`, in bin units. The GPU is idle during this call, so the bins are first merged
/// into 256 groups for speed.
Moments compute_moments(const Histogram& histogram, int first, int last) {
  const int group_size = (last - first) / 256 + 1;
  std::vector<double> groups;
  for (int bin = first; bin <= last; bin += group_size) {
    const auto begin = histogram.counts.begin() + bin;
    groups.push_back(double(std::reduce(begin, begin + std::min(group_size, last + 1 - bin))));
  }
  double count = 0;
  double sum = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    count += groups[i];
    sum += groups[i] * double(i);
  }
  const double mean = sum / count;
  double squares = 0;
  double cubes = 0;
  double fourth_powers = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    const double distance = double(i) - mean;
    const double square = groups[i] * distance * distance;
    squares += square;
    cubes += square * distance;
    fourth_powers += square * distance * distance;
  }
  const double variance = squares / count;
  return {first + (mean + 0.5) * group_size - 0.5, variance * group_size * group_size,
          cubes / (squares * std::sqrt(variance)), fourth_powers / (squares * variance)};
}

}  // namespace

bool is_bell_shaped(const Histogram& histogram) {
  const Moments moments = compute_moments(histogram, 0, histogram.get_bin_count() - 1);
  return std::abs(moments.skewness) < 0.6 && moments.kurtosis > 2.4 && moments.kurtosis < 4;
}

bool has_dominant_tails(const Histogram& histogram) {
  if (histogram.get_bin_count() < 4) return false;
  const uint64_t tail_count = histogram.get_total_count() / 50;
  const Moments core =
      compute_moments(histogram, skip_pixels(histogram, 1, tail_count), skip_pixels(histogram, -1, tail_count));
  // The ratio is 1.26 for a normal distribution.
  return 1.6 * core.variance < compute_moments(histogram, 0, histogram.get_bin_count() - 1).variance;
}

bool has_structure(const Histogram& histogram, double noise) {
  if (histogram.get_bin_count() < 4) return histogram.get_bin_count() > 1;
  const uint64_t total = histogram.get_total_count();
  const uint64_t ignored_count = std::min(std::max<uint64_t>(4, total / 20000), total / 100);
  const int first = skip_pixels(histogram, 1, ignored_count);
  const int last = skip_pixels(histogram, -1, ignored_count);
  const Moments moments = compute_moments(histogram, first, last);
  // In bin units. Rounding hides noise of less than one bin.
  const double sigma = std::max(noise / histogram.step, 1.0);
  return std::sqrt(moments.variance) > 1.3 * sigma || std::max(moments.mean - first, last - moments.mean) > 7 * sigma;
}

std::optional<Histogram> remove_outliers(const Histogram& histogram, const std::function<double()>& get_noise) {
  if (histogram.get_bin_count() < 4) return {};
  const uint64_t total = histogram.get_total_count();
  // A defective sensor column contains about sqrt(total) pixels.
  const uint64_t max_count = std::min(std::max(uint64_t(1.5 * std::sqrt(double(total))), total / 1000), total / 100);
  const int core_first = skip_pixels(histogram, 1, max_count);
  const int core_last = skip_pixels(histogram, -1, max_count);
  const int max_gap = core_last - core_first + 1;
  if (core_first <= max_gap && histogram.get_bin_count() - 1 - core_last <= max_gap) return {};
  const int first = find_connected_end(histogram, core_first, -1, max_gap);
  const int last = find_connected_end(histogram, core_last, 1, max_gap);
  if (last - first + 1 == histogram.get_bin_count()) return {};

  Histogram inliers = histogram.slice_bins(first, last);
  if (inliers.is_integer) inliers = coarsen_to_common_step(std::move(inliers));
  return has_structure(inliers, get_noise()) ? std::optional(inliers) : std::nullopt;
}

}  // namespace limen
