#include <algorithm>
#include <cmath>
#include <map>

#include "gpu/analysis/solvers/solvers.hpp"

namespace limen::solvers {
namespace {

/// Huang and Wang (1995): a pixel's class membership is 1 / (1 + distance from the class mean / range), and the best
/// split minimizes the entropy of the memberships.
class Fuzziness {
 public:
  explicit Fuzziness(BinCounts counts) : counts_(counts), classes_(counts) {
    for (int bin = 0; bin <= classes_.last_bin; ++bin) {
      if (counts[bin] != 0) occupied_bins_.push_back(bin);
    }
    for (int distance = 0; distance <= classes_.last_bin + 1; ++distance)
      entropy_table_.push_back(compute_entropy(distance));
  }

  int get_split_count() const { return int(occupied_bins_.size()) - 1; }
  int get_split_bin(int split) const { return occupied_bins_[split]; }

  double operator()(int split) const {
    const std::span bins = occupied_bins_;
    return sum_entropies(bins.first(split + 1), classes_.get_dark_mean(get_split_bin(split))) +
           sum_entropies(bins.subspan(split + 1), classes_.get_bright_mean(get_split_bin(split)));
  }

 private:
  double compute_entropy(double distance) const {
    const double x = distance / classes_.last_bin;
    return x < 1e-6 ? 0 : std::log1p(x) - x * std::log(x) / (1 + x);
  }

  double sum_entropies(std::span<const int> bins, double mean) const {
    double total = 0;
    for (const int bin : bins) {
      const double distance = std::abs(bin - mean);
      const auto table_index = size_t(distance);
      // At distances of 64 or more the entropy is nearly linear between integers, so interpolate the table.
      const double slope = entropy_table_[table_index + 1] - entropy_table_[table_index];
      total += double(counts_[bin]) * (table_index < 64
                                           ? compute_entropy(distance)
                                           : entropy_table_[table_index] + slope * (distance - double(table_index)));
    }
    return total;
  }

  BinCounts counts_;
  ClassStatistics classes_;
  std::vector<int> occupied_bins_;
  std::vector<double> entropy_table_;
};

}  // namespace

/// Evaluating a split is O(bins), so large histograms use a coarse-to-fine search around the best candidates.
SplitBin solve_huang(BinCounts counts) {
  const Fuzziness fuzziness(counts);
  std::map<int, double> evaluated;
  const auto evaluate_split = [&](int split) {
    if (split >= 0 && split < fuzziness.get_split_count() && !evaluated.contains(split))
      evaluated[split] = fuzziness(split);
  };
  const auto find_best_splits = [&](size_t count) {
    std::vector<std::pair<double, int>> ranked;
    ranked.reserve(evaluated.size());
    for (const auto& [split, value] : evaluated) ranked.emplace_back(value, split);
    std::ranges::sort(ranked);
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
  };
  int stride = 1;
  while (fuzziness.get_split_count() > 256 * stride) stride *= 2;
  for (int split = 0; split < fuzziness.get_split_count(); split += stride) evaluate_split(split);
  evaluate_split(fuzziness.get_split_count() - 1);
  while ((stride /= 2) > 0) {
    for (const auto& [value, split] : find_best_splits(12)) {
      evaluate_split(split - stride);
      evaluate_split(split + stride);
    }
  }
  return fuzziness.get_split_bin(find_best_splits(1).front().second);
}

}  // namespace limen::solvers
