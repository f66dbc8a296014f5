#pragma once

#include <optional>

#include "gpu/analysis/methods.hpp"

// Each solver returns the last bin of the dark class, or std::nullopt if it does not converge. Rounding and ties that a
// paper leaves unspecified follow Fiji's Auto Threshold, so that the levels match Fiji's.
namespace limen::solvers {

using SplitBin = std::optional<int>;

SplitBin solve_imagej_default(BinCounts counts);
SplitBin solve_isodata(BinCounts counts);
SplitBin solve_li(BinCounts counts);
SplitBin solve_mean(BinCounts counts);
SplitBin solve_min_error(BinCounts counts);
SplitBin solve_moments(BinCounts counts);
SplitBin solve_otsu(BinCounts counts);

SplitBin solve_huang(BinCounts counts);
SplitBin solve_max_entropy(BinCounts counts);
SplitBin solve_renyi_entropy(BinCounts counts);
SplitBin solve_shanbhag(BinCounts counts);
SplitBin solve_yen(BinCounts counts);

SplitBin solve_intermodes(BinCounts counts);
SplitBin solve_minimum(BinCounts counts);
SplitBin solve_percentile(BinCounts counts);
SplitBin solve_triangle(BinCounts counts);

/// The sums of `compute_term(bin, count)` on both sides of every split. Each side is accumulated from its own end, so
/// that a small class does not inherit the rounding error of a large one.
class ClassSums {
 public:
  ClassSums(BinCounts counts, auto compute_term) : dark_(counts.size()), bright_(counts.size()) {
    double sum = 0;
    for (size_t bin = 0; bin < counts.size(); ++bin) dark_[bin] = sum += compute_term(double(bin), double(counts[bin]));
    sum = 0;
    for (size_t bin = counts.size() - 1; bin > 0; --bin) {
      bright_[bin - 1] = sum += compute_term(double(bin), double(counts[bin]));
    }
  }

  double get_dark_sum(int split) const { return dark_[split]; }
  double get_bright_sum(int split) const { return bright_[split]; }
  double get_total() const { return dark_.back(); }

 private:
  std::vector<double> dark_, bright_;
};

/// The pixel count and mean of both classes, for every split.
struct ClassStatistics {
  ClassSums pixel_counts;
  ClassSums sums;
  /// Not a valid split: it would leave the bright class empty.
  int last_bin;

  explicit ClassStatistics(BinCounts counts)
      : pixel_counts(counts, [](double, double count) { return count; }),
        sums(counts, [](double bin, double count) { return bin * count; }),
        last_bin(int(counts.size()) - 1) {}

  double get_dark_mean(int split) const { return sums.get_dark_sum(split) / pixel_counts.get_dark_sum(split); }
  double get_bright_mean(int split) const { return sums.get_bright_sum(split) / pixel_counts.get_bright_sum(split); }
  double get_mean() const { return sums.get_total() / pixel_counts.get_total(); }
};

/// The first split with the maximum score. `compute_score` is called once per occupied bin, in ascending order; an
/// empty bin gives the same partition as its predecessor.
int find_best_split(BinCounts counts, auto compute_score) {
  int best = 0;
  double best_score = compute_score(0);
  for (int split = 1; split + 1 < int(counts.size()); ++split) {
    if (counts[split] == 0) continue;
    if (const double split_score = compute_score(split); split_score > best_score) {
      best_score = split_score;
      best = split;
    }
  }
  return best;
}

}  // namespace limen::solvers
