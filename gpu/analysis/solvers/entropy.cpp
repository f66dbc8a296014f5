#include <algorithm>
#include <cmath>

#include "gpu/analysis/solvers/solvers.hpp"

// Entropy-based methods. All run in linear time.
namespace limen::solvers {
namespace {

/// The split that maximizes the sum of both classes' Rényi entropies; `order` 1 is the Shannon entropy.
int find_max_entropy_split(BinCounts counts, const ClassSums& pixel_counts, double order) {
  const ClassSums terms(counts, [&](double, double count) {
    return count == 0 ? 0 : order == 1 ? count * std::log(count) : std::pow(count, order);
  });
  const auto compute_entropy = [&](double sum, double size) {
    return order == 1 ? std::log(size) - sum / size : (std::log(sum) - order * std::log(size)) / (1 - order);
  };
  return find_best_split(counts, [&](int split) {
    return compute_entropy(terms.get_dark_sum(split), pixel_counts.get_dark_sum(split)) +
           compute_entropy(terms.get_bright_sum(split), pixel_counts.get_bright_sum(split));
  });
}

/// For each prefix of `counts` as a class: the mean of -log(1 - u / 2), where u is the fraction of the class that
/// precedes a pixel. Expanding the logarithm as a power series needs only one running sum per power for all prefixes.
std::vector<double> compute_fuzzy_information(BinCounts counts) {
  std::array<double, 48> power_sums{};
  std::vector<double> information;
  double size = 0;
  for (const auto count : counts) {
    if (count == 0) {
      information.push_back(information.back());
      continue;
    }
    const double decay = size / (size + double(count));
    size += double(count);
    double sum = 0;
    double decay_power = 1;
    double half_power = 1;
    for (size_t k = 0; k < power_sums.size(); ++k) {
      power_sums[k] = (power_sums[k] + double(count)) * (decay_power *= decay);
      sum += power_sums[k] * (half_power /= 2) / double(k + 1);
    }
    information.push_back(sum / size);
  }
  return information;
}

}  // namespace

/// Kapur, Sahoo and Wong (1985).
SplitBin solve_max_entropy(BinCounts counts) {
  return find_max_entropy_split(counts, ClassStatistics(counts).pixel_counts, 1);
}

/// Yen, Chang and Chang (1995): their "correlation" is the Rényi entropy of order 2.
SplitBin solve_yen(BinCounts counts) { return find_max_entropy_split(counts, ClassStatistics(counts).pixel_counts, 2); }

/// Sahoo, Wilkins and Yeager (1997): a weighted mean of the splits for three orders.
SplitBin solve_renyi_entropy(BinCounts counts) {
  const ClassSums pixel_counts = ClassStatistics(counts).pixel_counts;
  std::array splits{find_max_entropy_split(counts, pixel_counts, 0.5), find_max_entropy_split(counts, pixel_counts, 1),
                    find_max_entropy_split(counts, pixel_counts, 2)};
  std::ranges::sort(splits);
  const auto [low, middle, high] = splits;
  const bool is_low_close = middle - low <= 5;
  const bool is_high_close = high - middle <= 5;
  const double centre = is_low_close == is_high_close ? low + 2 * middle + high
                        : is_low_close                ? middle + 3 * high
                                                      : 3 * low + middle;
  const double count_between = pixel_counts.get_dark_sum(high) - pixel_counts.get_dark_sum(low);
  return int(
      (low * pixel_counts.get_dark_sum(low) + centre / 4 * count_between + high * pixel_counts.get_bright_sum(high)) /
      pixel_counts.get_total());
}

/// Shanbhag (1994): the split at which both classes have equal fuzzy information.
SplitBin solve_shanbhag(BinCounts counts) {
  const std::vector<double> dark = compute_fuzzy_information(counts);
  const std::vector<double> bright = compute_fuzzy_information(std::vector(counts.rbegin(), counts.rend()));
  return find_best_split(counts, [&](int split) { return -std::abs(dark[split] - bright[counts.size() - 2 - split]); });
}

}  // namespace limen::solvers
