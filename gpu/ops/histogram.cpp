#include "gpu/ops/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "gpu/ops/operators.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {
namespace {

constexpr int fine_bin_count = 65536;
/// Integer-valued float images with a wider range are binned like non-integer data.
constexpr double max_integer_range = 1 << 22;

/// Adds one plane to `counts`.
void add_plane_counts(std::vector<uint64_t>& counts, const AnyImage& image, const BitMask& valid, Binning binning) {
  std::vector<uint32_t> plane_counts = image.get_backend().get_window_ops().count_bins(image, valid, binning);
  // Most 16-bit images leave the upper bins empty.
  plane_counts.erase(std::find_if(plane_counts.rbegin(), plane_counts.rend(), std::identity{}).base(),
                     plane_counts.end());
  counts.resize(std::max(counts.size(), plane_counts.size()));
  for (size_t bin = 0; bin < plane_counts.size(); ++bin) counts[bin] += plane_counts[bin];
}

std::vector<uint64_t> count_plane_bins(const PlaneEnumerator& planes, Binning binning) {
  std::vector<uint64_t> counts;
  planes([&](const AnyImage& image, const BitMask& valid) { add_plane_counts(counts, image, valid, binning); });
  return counts;
}

Histogram make_integer_histogram(double origin, std::vector<uint64_t> counts) {
  return coarsen_to_common_step({origin, 1, true, std::move(counts)});
}

/// The first and last bin after excluding a small fraction of the pixels at each end.
std::pair<int, int> find_core_bins(const Histogram& histogram) {
  const auto total = double(histogram.get_total_count());
  const double tail_fraction = std::min(std::max(16.0, total / 20000), total / 100) / total;
  return {histogram.find_quantile_bin(tail_fraction + 0.5 / total), histogram.find_quantile_bin(1 - tail_fraction)};
}

/// The inlier bounds if a few values lie far from all others; otherwise std::nullopt.
std::optional<ClosedInterval<double>> find_outlier_bounds(const Histogram& fine) {
  const auto [first, last] = find_core_bins(fine);
  const int margin = 8 * (last - first + 1);
  if (first <= margin && last + margin >= fine.get_bin_count() - 1) return {};
  return ClosedInterval<double>{fine.get_bin_value(first - margin), fine.get_bin_value(last + margin)};
}

/// One bin per level, if the values are evenly spaced levels such as those of an 8-bit image divided by 255.
std::optional<Histogram> detect_uniform_levels(const Histogram& fine) {
  std::vector<int> occupied;
  int min_gap = fine_bin_count;
  for (int bin = 0; bin < fine.get_bin_count(); ++bin) {
    if (fine.counts[bin] == 0) continue;
    if (!occupied.empty()) min_gap = std::min(min_gap, bin - occupied.back());
    occupied.push_back(bin);
  }
  if (min_gap < 6) return {};  // Any values would match such closely spaced levels.
  const int span = occupied.back();
  for (int step_count = std::max(1, span / (min_gap + 1)); step_count <= span / (min_gap - 1); ++step_count) {
    const double spacing = double(span) / step_count;
    if (!std::ranges::all_of(occupied, [&](int bin) { return std::abs(std::remainder(bin, spacing)) <= 1; })) continue;
    Histogram levels{fine.origin, fine.step * spacing, false, std::vector<uint64_t>(step_count + 1)};
    for (const int bin : occupied) levels.counts[std::lround(bin / spacing)] += fine.counts[bin];
    return levels;
  }
  return {};
}

/// Whether the histogram is sparse (over 1% of the pixels are next to an empty bin), or has more bins than thresholding
/// needs.
bool is_too_finely_binned(const Histogram& histogram) {
  if (histogram.get_bin_count() <= 256) return false;
  if (histogram.find_quantile_bin(0.999) - histogram.find_quantile_bin(0.001) > 1024) return true;
  const std::vector<uint64_t>& counts = histogram.counts;
  uint64_t isolated_pixel_count = 0;
  for (size_t bin = 1; bin + 1 < counts.size(); ++bin) {
    if (counts[bin - 1] == 0 || counts[bin + 1] == 0) isolated_pixel_count += counts[bin];
  }
  return isolated_pixel_count > histogram.get_total_count() / 100;
}

void merge_bin_pairs(Histogram& histogram) {
  std::vector<uint64_t>& counts = histogram.counts;
  if (counts.size() % 2 != 0) counts.push_back(0);
  for (size_t bin = 0; bin < counts.size() / 2; ++bin) counts[bin] = counts[2 * bin] + counts[2 * bin + 1];
  counts.resize(counts.size() / 2);
  histogram = {histogram.origin + histogram.step / 2, histogram.step * 2, false, std::move(counts)};
}

Histogram make_float_histogram(const PlaneEnumerator& planes, ValueRange range) {
  if (range.get_width() == 0 || (range.is_integer && range.get_width() < max_integer_range)) {
    Histogram exact =
        make_integer_histogram(range.low, count_plane_bins(planes, {range.low, 1, int(range.get_width()) + 1}));
    exact.is_integer = range.is_integer;
    return exact;
  }
  const auto bins_per_unit = float(std::min((fine_bin_count - 1) / range.get_width(), 1e38));
  Histogram fine{range.low, 1.0 / bins_per_unit, false,
                 count_plane_bins(planes, {range.low, bins_per_unit, fine_bin_count})};

  if (const auto bounds = find_outlier_bounds(fine)) {
    Histogram inliers = make_histogram([&](const PlaneVisitor& visit) {
      planes([&](const AnyImage& image, const BitMask& valid) {
        visit(image, restrict_mask((image >= bounds->low) & (image <= bounds->high), valid));
      });
    });
    // If the inliers are a constant background, the outliers are the signal and must stay.
    if (inliers.get_bin_count() > 1) return inliers;
  }
  if (auto levels = detect_uniform_levels(fine)) return std::move(*levels);
  while (is_too_finely_binned(fine)) merge_bin_pairs(fine);
  fine.counts.shrink_to_fit();
  return fine;
}

}  // namespace

uint64_t Histogram::get_total_count() const { return std::reduce(counts.begin(), counts.end()); }

Histogram Histogram::slice_bins(int first, int last) const {
  while (counts[first] == 0) ++first;
  while (counts[last] == 0) --last;
  return {get_bin_value(first), step, is_integer, {counts.begin() + first, counts.begin() + last + 1}};
}

int Histogram::find_quantile_bin(double fraction) const {
  const double target_count = fraction * double(get_total_count());
  uint64_t cumulative_count = 0;
  for (int bin = 0; bin < get_bin_count(); ++bin) {
    cumulative_count += counts[bin];
    if (double(cumulative_count) >= target_count) return bin;
  }
  return std::max(get_bin_count() - 1, 0);
}

std::pair<double, double> Histogram::find_inlier_range() const {
  const auto [first, last] = find_core_bins(*this);
  const int width = last - first;
  if (width == 0) return {get_min_value(), get_max_value()};
  return {first > width ? get_bin_value(first) : get_min_value(),
          get_bin_count() - 1 - last > width ? get_bin_value(last) : get_max_value()};
}

Histogram coarsen_to_common_step(Histogram histogram) {
  std::vector<uint64_t>& counts = histogram.counts;
  const size_t first = std::ranges::find_if(counts, std::identity{}) - counts.begin();
  size_t step = 0;
  for (size_t bin = first; bin < counts.size() && step != 1; ++bin) {
    if (counts[bin] != 0) step = std::gcd(step, bin - first);
  }
  step = std::max<size_t>(step, 1);
  const size_t bin_count = divide_rounding_up(counts.size() - first, step);
  for (size_t bin = 0; bin < bin_count; ++bin) counts[bin] = counts[first + bin * step];
  counts.resize(bin_count);
  counts.shrink_to_fit();
  return {histogram.get_bin_value(int(first)), histogram.step * double(step), true, std::move(counts)};
}

Histogram make_histogram(const PlaneEnumerator& planes) {
  std::vector<uint64_t> integer_counts;
  ValueRange float_range;
  planes([&](const AnyImage& image, const BitMask& valid) {
    if (image.is_float()) {
      float_range.merge_range(image.get_backend().get_pixel_ops().compute_value_range(image, valid));
    } else {
      add_plane_counts(integer_counts, image, valid, {});
    }
  });
  return float_range.is_empty() ? make_integer_histogram(0, std::move(integer_counts))
                                : make_float_histogram(planes, float_range);
}

Histogram make_histogram(const AnyImage& image, const BitMask& valid) {
  return make_histogram([&](const PlaneVisitor& visit) { visit(image, valid); });
}

}  // namespace limen
