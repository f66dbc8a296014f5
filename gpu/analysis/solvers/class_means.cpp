#include <cmath>

#include "gpu/analysis/solvers/solvers.hpp"

// Methods that model the two classes by their moments.
namespace limen::solvers {
namespace {

/// Iterates `compute_next` to a fixed point. More iterations than there are splits imply a cycle.
SplitBin find_fixed_point(int start, int last_bin, auto compute_next) {
  int split = start;
  for (int iteration = 0; iteration <= last_bin && split >= 0 && split < last_bin; ++iteration) {
    const SplitBin next_split = compute_next(split);
    if (!next_split || *next_split == split) return next_split;
    split = *next_split;
  }
  return {};
}

}  // namespace

/// ImageJ's variant of IsoData: increments the split until it reaches the midpoint of the class means.
SplitBin solve_imagej_default(BinCounts counts) {
  const ClassStatistics classes(counts);
  for (int split = 0;; ++split) {
    const double midpoint = (classes.get_dark_mean(split) + classes.get_bright_mean(split)) / 2;
    if (split + 2 > midpoint || split + 2 >= classes.last_bin) return int(std::lround(midpoint));
  }
}

/// Ridler and Calvard (1978): the first split that equals the midpoint of the truncated means below and above it.
SplitBin solve_isodata(BinCounts counts) {
  const ClassStatistics classes(counts);
  int second_value = 1;
  while (counts[second_value] == 0) ++second_value;
  for (int split = second_value + 1; split < classes.last_bin; ++split) {
    const double midpoint =
        (std::floor(classes.get_dark_mean(split - 1)) + std::floor(classes.get_bright_mean(split))) / 2;
    if (split == std::lround(midpoint)) return split;
  }
  return {};
}

/// Li and Tam (1998): minimum cross entropy, by iterating the logarithmic mean of the class means.
SplitBin solve_li(BinCounts counts) {
  const ClassStatistics classes(counts);
  return find_fixed_point(std::min(int(std::lround(classes.get_mean())), classes.last_bin - 1), classes.last_bin,
                          [&](int split) {
                            const double dark = classes.get_dark_mean(split);
                            const double bright = classes.get_bright_mean(split);
                            return SplitBin(std::lround((dark - bright) / (std::log(dark) - std::log(bright))));
                          });
}

SplitBin solve_mean(BinCounts counts) { return int(ClassStatistics(counts).get_mean()); }

/// Kittler and Illingworth (1986): iterates the intersection of two Gaussians fitted to the classes.
SplitBin solve_min_error(BinCounts counts) {
  const ClassStatistics classes(counts);
  const ClassSums squares(counts, [](double bin, double count) { return bin * bin * count; });
  return find_fixed_point(int(classes.get_mean()), classes.last_bin, [&](int split) -> SplitBin {
    const double dark = classes.get_dark_mean(split);
    const double bright = classes.get_bright_mean(split);
    const double dark_variance = squares.get_dark_sum(split) / classes.pixel_counts.get_dark_sum(split) - dark * dark;
    const double bright_variance =
        squares.get_bright_sum(split) / classes.pixel_counts.get_bright_sum(split) - bright * bright;
    const double odds = classes.pixel_counts.get_bright_sum(split) / classes.pixel_counts.get_dark_sum(split);
    // The intersection solves a x² - 2 b x + c = 0. The base-10 logarithm matches Fiji.
    const double a = 1 / dark_variance - 1 / bright_variance;
    const double b = dark / dark_variance - bright / bright_variance;
    const double c = dark * dark / dark_variance - bright * bright / bright_variance +
                     std::log10(odds * odds * dark_variance / bright_variance);
    const double crossing = a == 0 ? c / (2 * b) : (b + std::sqrt(b * b - a * c)) / a;
    if (!(crossing >= 0 && crossing < classes.last_bin)) return {};
    return int(crossing);
  });
}

/// Tsai (1985): the dark class gets the fraction of pixels for which a two-level image preserves the first three
/// moments.
SplitBin solve_moments(BinCounts counts) {
  const ClassStatistics classes(counts);
  const auto compute_central_moment = [&](int order) {
    double sum = 0;
    for (int bin = 0; bin <= classes.last_bin; ++bin)
      sum += double(counts[bin]) * std::pow(bin - classes.get_mean(), order);
    return sum / classes.pixel_counts.get_total();
  };
  const double skewness = compute_central_moment(3) / std::pow(compute_central_moment(2), 1.5);
  const double dark_fraction = (1 + skewness / std::sqrt(skewness * skewness + 4)) / 2;
  int split = 0;
  while (split + 1 < classes.last_bin &&
         classes.pixel_counts.get_dark_sum(split) <= dark_fraction * classes.pixel_counts.get_total())
    ++split;
  return split;
}

/// Otsu (1979): maximum between-class variance. Uses running sums, because for 65,536 bins building ClassStatistics
/// would take longer than computing the histogram on a GPU.
SplitBin solve_otsu(BinCounts counts) {
  uint64_t pixel_count = 0;
  uint64_t sum = 0;
  for (size_t bin = 0; bin < counts.size(); ++bin) pixel_count += counts[bin], sum += bin * counts[bin];
  return find_best_split(counts, [=, dark = uint64_t{0}, dark_sum = uint64_t{0}](int split) mutable {
    dark += counts[split];
    dark_sum += split * counts[split];
    const auto convert_to_double = [](uint64_t integer) { return double(int64_t(integer)); };
    const double mean_difference = convert_to_double(sum - dark_sum) * convert_to_double(dark) -
                                   convert_to_double(dark_sum) * convert_to_double(pixel_count - dark);
    return mean_difference * mean_difference / (convert_to_double(dark) * convert_to_double(pixel_count - dark));
  });
}

}  // namespace limen::solvers
