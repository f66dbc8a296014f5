#include <algorithm>
#include <format>

#include "gpu/analysis/methods.hpp"
#include "gpu/core/error.hpp"

namespace limen {
namespace {

/// Dynamic programming over the occupied bins. The optimal start of the last class is monotonic in its end, so divide
/// and conquer adds each class in O(n log n).
class Partitioner {
 public:
  explicit Partitioner(BinCounts counts) {
    for (size_t bin = 0; bin < counts.size(); ++bin) {
      if (counts[bin] == 0) continue;
      bins_.push_back(int(bin));
      cumulative_counts_.push_back(cumulative_counts_.back() + double(counts[bin]));
      sums_.push_back(sums_.back() + double(counts[bin] * bin));
    }
  }

  int get_occupied_bin_count() const { return int(bins_.size()); }

  std::vector<int> find_splits(int class_count) {
    best_scores_.assign(get_occupied_bin_count() + 1, 0);
    for (int end = 1; end <= get_occupied_bin_count(); ++end) best_scores_[end] = compute_score(0, end);
    for (int previous_count = 1; previous_count < class_count; ++previous_count) {
      previous_scores_ = best_scores_;
      starts_.emplace_back(get_occupied_bin_count() + 1);
      add_class(previous_count + 1 == class_count ? get_occupied_bin_count() : previous_count + 1,
                get_occupied_bin_count(), previous_count, get_occupied_bin_count() - 1);
    }
    std::vector<int> splits(class_count - 1);
    for (int split = class_count - 2, end = get_occupied_bin_count(); split >= 0; --split) {
      end = starts_[split][end];
      splits[split] = bins_[end - 1];
    }
    return splits;
  }

 private:
  /// The contribution of the class [begin, end) to the between-class variance, up to a constant.
  double compute_score(int begin, int end) const {
    const double sum = sums_[end] - sums_[begin];
    return sum * sum / (cumulative_counts_[end] - cumulative_counts_[begin]);
  }

  void add_class(int first_end, int last_end, int first_start, int last_start) {
    if (first_end > last_end) return;
    const int end = (first_end + last_end) / 2;
    int& best_start = starts_.back()[end];
    best_scores_[end] = -1;
    for (int start = first_start; start <= std::min(last_start, end - 1); ++start) {
      if (const double total = previous_scores_[start] + compute_score(start, end); total > best_scores_[end]) {
        best_scores_[end] = total;
        best_start = start;
      }
    }
    add_class(first_end, end - 1, first_start, best_start);
    add_class(end + 1, last_end, best_start, last_start);
  }

  std::vector<int> bins_;
  std::vector<double> cumulative_counts_{0}, sums_{0};
  std::vector<double> best_scores_, previous_scores_;
  std::vector<std::vector<int>> starts_;
};

}  // namespace

std::vector<int> solve_multi_otsu(BinCounts counts, int class_count) {
  Partitioner partitioner(counts);
  if (partitioner.get_occupied_bin_count() < class_count) {
    throw StepError(std::format("multi-otsu: the image has only {} different values, too few for {} classes",
                                partitioner.get_occupied_bin_count(), class_count));
  }
  return partitioner.find_splits(class_count);
}

}  // namespace limen
