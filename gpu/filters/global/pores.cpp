#include "gpu/filters/global/pores.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace limen {
namespace {

class CumulativeCounts {
 public:
  explicit CumulativeCounts(BinCounts counts) : sums_(counts.size() + 1) {
    std::inclusive_scan(counts.begin(), counts.end(), sums_.begin() + 1);
  }

  double get_total() const { return double(sums_.back()); }
  /// The number of pixels in the bins before `bin`, which may lie outside the histogram.
  double count_below(double bin) const {
    return double(sums_[size_t(std::clamp(std::ceil(bin), 0.0, double(sums_.size() - 1)))]);
  }
  /// The bin of the pixel with this rank.
  int find_bin(double rank) const { return int(std::ranges::upper_bound(sums_, uint64_t(rank)) - sums_.begin()) - 1; }

 private:
  std::vector<uint64_t> sums_;
};

struct HistogramPeak {
  int bin;
  /// In bins.
  double deviation;
};

HistogramPeak find_highest_peak(const CumulativeCounts& sums, int bin_count) {
  // Find the narrowest interval that contains 25% of the pixels, so that a saturated end bin with fewer is not chosen.
  int first = 0;
  int width = bin_count;
  for (int bin = 0; bin < bin_count && sums.count_below(bin) < 0.75 * sums.get_total(); ++bin) {
    const int last = sums.find_bin(sums.count_below(bin) + 0.25 * sums.get_total());
    if (last - bin < width) first = bin, width = last - bin;
  }
  int centre = sums.find_bin((sums.count_below(first) + sums.count_below(first + width + 1)) / 2);
  const auto get_height = [&, radius = width / 2](int bin) {
    return sums.count_below(bin + radius + 1) - sums.count_below(bin - radius);
  };
  const auto find_flank = [&](int direction, double fraction) {
    int bin = centre;
    while (get_height(bin) > fraction * get_height(centre)) bin += direction;
    return bin;
  };
  // Uneven illumination flattens the peak, and the narrowest interval may lie at either end of the plateau.
  centre = std::clamp((find_flank(-1, 0.8) + find_flank(1, 0.8)) / 2, 0, bin_count - 1);
  const int left = find_flank(-1, 0.5);
  const int right = find_flank(1, 0.5);
  // A neighbouring phase widens one flank, and clipping truncates one.
  const bool is_clipped = left < 0 || right >= bin_count;
  const int half_width = is_clipped ? std::max(centre - left, right - centre) : std::min(centre - left, right - centre);
  constexpr double half_width_in_deviations = 1.1774;
  return {centre, bin_count < 8 ? 0.1 : half_width / half_width_in_deviations};
}

/// The bins up to and including `last`, without trailing empty bins.
BinCounts get_leading_bins(BinCounts counts, double last) {
  BinCounts leading_bins = counts.first(std::min(size_t(last) + 1, counts.size()));
  while (leading_bins.back() == 0) leading_bins = leading_bins.first(leading_bins.size() - 1);
  return leading_bins;
}

/// Otsu's level for the bins up to `last`. If its dark class is a second solid phase with pores, the level of those
/// pores.
int solve_level_below(BinCounts counts, const HistogramPeak& solid, double last) {
  const BinCounts leading_bins = get_leading_bins(counts, last);
  const int level = solve_threshold(ThresholdMethod::otsu, leading_bins);
  const BinCounts dark = get_leading_bins(counts, level);
  const CumulativeCounts sums(dark);
  const auto [peak, deviation] = find_highest_peak(sums, int(dark.size()));
  const double distinct_count = sums.count_below(peak - std::max(6 * deviation, (solid.bin - peak) / 2.0));
  const bool is_second_solid = distinct_count >= std::max(4.0, 0.003 * sums.get_total()) &&
                               sums.count_below(peak - 3.5 * deviation) < 2 * distinct_count;
  return is_second_solid ? std::midpoint(sums.find_bin(distinct_count / 2), peak) : level;
}

}  // namespace

std::optional<int> find_pore_level(BinCounts counts) {
  const CumulativeCounts sums(counts);
  const auto [peak, deviation] = find_highest_peak(sums, int(counts.size()));
  const double dark_count = sums.count_below(peak - 3.5 * deviation);
  const double distinct_count = sums.count_below(peak - 6 * deviation);
  const double bright_count = sums.get_total() - sums.count_below(peak + 3.5 * deviation);
  const bool has_distinct_phase = distinct_count >= std::max(4.0, (dark_count - 0.001 * sums.get_total()) / 2);
  if (bright_count > 0.1 * sums.get_total() && dark_count <= 0.005 * sums.get_total() && !has_distinct_phase) {
    return solve_threshold(ThresholdMethod::otsu, counts);
  }
  if (dark_count > 0.005 * sums.get_total()) return solve_level_below(counts, {peak, deviation}, peak + 3 * deviation);
  if (distinct_count < 4) return {};
  return std::min(std::midpoint(sums.find_bin(distinct_count / 2), peak), int(std::floor(peak - 4.5 * deviation)));
}

void Pores::apply_step(StepResult& step_result) const {
  apply_exclusion(step_result, exclusion);
  const std::shared_ptr<const Histogram> histogram =
      get_level_histogram(step_result, scope, exclusion, OutlierPolicy::keep);
  if (histogram->get_bin_count() < 2) return set_empty_mask(step_result);
  const std::optional<int> last_bin = find_pore_level(histogram->counts);
  const bool is_all_dark =
      last_bin && exclusion == Exclusion::surroundings && !step_result.region.included &&
      step_result.gray.get_valid_pixel_count() > 0 &&
      step_result.gray.get_histogram().compute_quantile(0.995) <= histogram->get_level_after(*last_bin) &&
      histogram->get_total_count() > step_result.gray.get_valid_pixel_count();
  if (is_all_dark) {
    // This plane of the stack lies outside the sample.
    step_result.gray = GrayImage(step_result.gray.get_image(),
                                 BitMask::make_zeros(step_result.gray.get_backend(), step_result.gray.get_size()));
    step_result.mask = Mask(step_result.gray.get_valid_mask());
    return set_note_if_empty(step_result, "this plane holds no part of the sample");
  }
  const double level =
      (last_bin ? histogram->get_level_after(*last_bin) : histogram->get_min_value() - histogram->step) + offset;
  apply_threshold_bounds(step_result, {level, {}, level}, *histogram);
  set_note_if_empty(step_result, "no darker phase stands out from the noise");
}

}  // namespace limen
