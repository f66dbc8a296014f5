#include <algorithm>
#include <cmath>

#include "gpu/analysis/solvers/solvers.hpp"

// Methods based on the shape of the histogram.
namespace limen::solvers {
namespace {

/// The histogram, smoothed until it has exactly two peaks (Prewitt and Mendelsohn, 1966).
struct BimodalHistogram {
  /// With a zero before the first bin and after the last.
  std::vector<double> padded;
  std::vector<int> peaks;

  double operator[](int bin) const { return padded[bin + 1]; }
};

std::optional<BimodalHistogram> smooth_to_two_peaks(BinCounts counts) {
  const int bin_count = int(counts.size());
  // max_iterations smooths over about 80 bins. On more than 65,536 bins it would take seconds without converging.
  constexpr int max_iterations = 10000;
  if (bin_count > 65536) return {};
  BimodalHistogram curve{std::vector<double>(bin_count + 2), {}};
  std::ranges::copy(counts, curve.padded.begin() + 1);
  std::vector<double> next(bin_count + 2);
  for (int iteration = 0; iteration <= max_iterations; ++iteration) {
    curve.peaks.clear();
    for (int bin = 1; bin + 1 < bin_count && curve.peaks.size() < 3; ++bin) {
      if (curve[bin - 1] < curve[bin] && curve[bin + 1] < curve[bin]) curve.peaks.push_back(bin);
    }
    if (curve.peaks.size() == 2) return curve;
    for (int bin = 0; bin < bin_count; ++bin) {
      const double mean = (curve[bin - 1] + curve[bin] + curve[bin + 1]) / 3;
      next[bin + 1] = mean > 1e-300 ? mean : 0;  // Subnormal numbers are slow.
    }
    curve.padded.swap(next);
  }
  return {};
}

}  // namespace

/// Halfway between the two peaks.
SplitBin solve_intermodes(BinCounts counts) {
  const auto curve = smooth_to_two_peaks(counts);
  if (!curve) return {};
  return (curve->peaks[0] + curve->peaks[1]) / 2;
}

/// The first valley.
SplitBin solve_minimum(BinCounts counts) {
  const auto curve = smooth_to_two_peaks(counts);
  for (int bin = 1; curve && bin + 1 < int(counts.size()); ++bin) {
    if ((*curve)[bin - 1] > (*curve)[bin] && (*curve)[bin + 1] >= (*curve)[bin]) return bin;
  }
  return {};
}

/// Doyle (1962): the split that divides the pixels most evenly.
SplitBin solve_percentile(BinCounts counts) {
  const ClassStatistics classes(counts);
  return find_best_split(counts, [&](int split) {
    return -std::abs(classes.pixel_counts.get_dark_sum(split) - classes.pixel_counts.get_bright_sum(split));
  });
}

/// Zack, Rogers and Latt (1977): the bin farthest below the line from the peak to the end of the longer tail, moved
/// one bin toward that end.
SplitBin solve_triangle(BinCounts counts) {
  const int last = int(counts.size()) - 1;
  const int peak = int(std::ranges::max_element(counts) - counts.begin());
  const bool is_tail_bright = peak < last - peak;
  const int length = is_tail_bright ? last - peak : peak;
  const auto get_bin_from_tail = [&](int distance) { return is_tail_bright ? last - distance : distance; };
  int farthest = 0;
  double max_depth = 0;
  for (int distance = 1; distance <= length; ++distance) {
    const double rise = double(counts[get_bin_from_tail(distance)]) - double(counts[get_bin_from_tail(0)]);
    const double depth = double(counts[peak]) * distance - rise * length;
    if (depth > max_depth) {
      max_depth = depth;
      farthest = distance;
    }
  }
  return get_bin_from_tail(farthest - 1);
}

}  // namespace limen::solvers
