#include "gpu/analysis/methods.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>

#include "gpu/core/error.hpp"

// The solvers are optimized; these tests evaluate the published criteria on every split.
namespace limen {
namespace {

using CountVector = std::vector<uint64_t>;

/// Two noisy peaks, at a quarter and at 0.7 of the bins.
CountVector make_bimodal_histogram(int bin_count, unsigned seed) {
  std::mt19937 random(seed);
  CountVector counts(bin_count);
  for (int bin = 0; bin < bin_count; ++bin) {
    const double x = double(bin) / bin_count;
    const double expected =
        900 * std::exp(-std::pow((x - 0.25) / 0.07, 2)) + 250 * std::exp(-std::pow((x - 0.7) / 0.12, 2));
    counts[bin] = std::poisson_distribution<uint64_t>(expected + 0.5)(random);
  }
  counts.front() = counts.back() = 1;
  return counts;
}

struct BinRange {
  const CountVector& counts;
  int begin;
  int end;

  double sum_terms(auto&& compute_term) const {
    double total = 0;
    for (int bin = begin; bin < end; ++bin) total += counts[bin] == 0 ? 0 : compute_term(bin, double(counts[bin]));
    return total;
  }
  double get_pixel_count() const {
    return sum_terms([](int, double count) { return count; });
  }
  double get_mean() const {
    return sum_terms([](int bin, double count) { return bin * count; }) / get_pixel_count();
  }
};

int find_min_cost_split(const CountVector& counts, auto&& compute_cost) {
  const int bin_count = int(counts.size());
  std::pair best{HUGE_VAL, 0};
  for (int split = 0; split + 1 < bin_count; ++split) {
    best =
        std::min(best, {compute_cost(BinRange{counts, 0, split + 1}, BinRange{counts, split + 1, bin_count}), split});
  }
  return best.second;
}

int find_min_sum_split(const CountVector& counts, auto&& compute_cost) {
  return find_min_cost_split(counts,
                             [&](BinRange dark, BinRange bright) { return compute_cost(dark) + compute_cost(bright); });
}

double compute_squared_error(BinRange range) {
  return range.sum_terms(
      [mean = range.get_mean()](int bin, double count) { return count * (bin - mean) * (bin - mean); });
}

TEST(Methods, OptimisersMatchExhaustiveSearch) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const CountVector counts = make_bimodal_histogram(seed < 4 ? 200 : 1500, seed);
    EXPECT_EQ(solve_threshold(ThresholdMethod::otsu, counts), find_min_sum_split(counts, compute_squared_error));
    EXPECT_EQ(solve_threshold(ThresholdMethod::max_entropy, counts), find_min_sum_split(counts, [](BinRange range) {
                return range.sum_terms(
                    [n = range.get_pixel_count()](int, double count) { return count / n * std::log(count / n); });
              }));
    EXPECT_EQ(solve_threshold(ThresholdMethod::yen, counts), find_min_sum_split(counts, [](BinRange range) {
                return std::log(range.sum_terms(
                    [n = range.get_pixel_count()](int, double count) { return count * count / (n * n); }));
              }));
    EXPECT_EQ(solve_threshold(ThresholdMethod::huang, counts), find_min_sum_split(counts, [&](BinRange range) {
                return range.sum_terms([&, mean = range.get_mean()](int bin, double count) {
                  const double u = 1 / (1 + std::abs(bin - mean) / double(counts.size() - 1));
                  return u > 0.999999 ? 0 : -count * (u * std::log(u) + (1 - u) * std::log(1 - u));
                });
              }));
    EXPECT_EQ(solve_threshold(ThresholdMethod::percentile, counts),
              find_min_cost_split(counts, [](BinRange dark, BinRange bright) {
                return std::abs(dark.get_pixel_count() - bright.get_pixel_count());
              }));
    EXPECT_EQ(solve_threshold(ThresholdMethod::shanbhag, counts),
              find_min_cost_split(counts, [](BinRange dark, BinRange bright) {
                const auto compute_information = [](BinRange range, bool is_reversed) {
                  double cumulative_count = 0;
                  return range.sum_terms([&, n = range.get_pixel_count()](int, double count) {
                    cumulative_count += count;
                    return count / n *
                           std::log(1 - (is_reversed ? n - cumulative_count : cumulative_count - count) / (2 * n));
                  });
                };
                return std::abs(compute_information(dark, false) - compute_information(bright, true));
              }));
  }
}

TEST(Methods, IterativeMethodsConvergeToFixedPoints) {
  const CountVector counts = make_bimodal_histogram(256, 1);
  const auto get_class_means = [&](int split) {
    return std::pair(BinRange{counts, 0, split + 1}.get_mean(), BinRange{counts, split + 1, 256}.get_mean());
  };
  for (const ThresholdMethod method : {ThresholdMethod::imagej_default, ThresholdMethod::isodata}) {
    const auto [dark, bright] = get_class_means(solve_threshold(method, counts));
    EXPECT_NEAR(solve_threshold(method, counts), (dark + bright) / 2, 1.5);
  }
  const auto [dark, bright] = get_class_means(solve_threshold(ThresholdMethod::li, counts));
  EXPECT_NEAR(solve_threshold(ThresholdMethod::li, counts), (bright - dark) / std::log(bright / dark), 0.5);
  EXPECT_EQ(solve_threshold(ThresholdMethod::mean, counts), int(BinRange{counts, 0, 256}.get_mean()));
  EXPECT_NEAR(solve_threshold(ThresholdMethod::intermodes, counts), 256 * (0.25 + 0.7) / 2, 2);
  for (const ThresholdMethod method : {ThresholdMethod::minimum, ThresholdMethod::min_error, ThresholdMethod::moments,
                                       ThresholdMethod::triangle, ThresholdMethod::renyi_entropy}) {
    EXPECT_NEAR(solve_threshold(method, counts), 118, 36) << method_names.at(size_t(method));
  }
}

TEST(Methods, EveryMethodSplitsTwoBinHistogram) {
  for (size_t method = 0; method < method_names.size(); ++method)
    EXPECT_EQ(solve_threshold(ThresholdMethod(method), CountVector{900, 3}), 0);
}

TEST(Methods, NonConvergenceThrowsStepError) {
  EXPECT_THROW(solve_threshold(ThresholdMethod::minimum, CountVector{1, 5, 9, 5, 1}), StepError);
  EXPECT_THROW(solve_threshold(ThresholdMethod::intermodes, CountVector{1, 5, 9, 5, 1}), StepError);
  EXPECT_THROW(solve_threshold(ThresholdMethod::min_error, CountVector{1000, 0, 0, 1, 1}), StepError);
}

TEST(Methods, DegenerateHistogramsReturnValidSplitOrThrow) {
  std::mt19937 random(1);
  for (int iteration = 0; iteration < 300; ++iteration) {
    CountVector counts(3 + random() % 12);
    for (uint64_t& count : counts) count = random() % 3 == 0 ? 0 : uint64_t{1} << (random() % 32);
    counts.front() += 1;
    counts.back() += 1;
    for (size_t method = 0; method < method_names.size(); ++method) {
      try {
        const int split = solve_threshold(ThresholdMethod(method), counts);
        EXPECT_TRUE(split >= 0 && split + 1 < int(counts.size()))
            << method_names.at(method) << " gave " << split << " of " << counts.size();
      } catch (const StepError& error) {
        EXPECT_TRUE(std::string(error.what()).contains("does not converge"));
      }
    }
  }
}

TEST(Methods, MultiOtsuIsExact) {
  for (int class_count = 2; class_count <= 5; ++class_count) {
    const CountVector counts = make_bimodal_histogram(30, class_count);
    const auto find_min_squared_error = [&](auto&& self, int begin, int remaining_classes) -> double {
      if (remaining_classes == 1) return compute_squared_error({counts, begin, 30});
      double best_error = HUGE_VAL;
      for (int end = begin + 1; end + remaining_classes - 1 <= 30; ++end) {
        best_error =
            std::min(best_error, compute_squared_error({counts, begin, end}) + self(self, end, remaining_classes - 1));
      }
      return best_error;
    };
    double actual_error = 0;
    int begin = 0;
    for (const int split : solve_multi_otsu(counts, class_count))
      actual_error += compute_squared_error({counts, std::exchange(begin, split + 1), split + 1});
    EXPECT_NEAR(actual_error + compute_squared_error({counts, begin, 30}),
                find_min_squared_error(find_min_squared_error, 0, class_count), 1e-6);
  }
  EXPECT_THROW(solve_multi_otsu(CountVector{1, 0, 1}, 3), StepError);
}

}  // namespace
}  // namespace limen
