#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace limen {

enum class ThresholdMethod {
  imagej_default,
  huang,
  intermodes,
  isodata,
  li,
  max_entropy,
  mean,
  min_error,
  minimum,
  moments,
  otsu,
  percentile,
  renyi_entropy,
  shanbhag,
  triangle,
  yen,
};

inline constexpr std::array<std::string_view, 16> method_names{
    "default", "huang", "intermodes", "isodata",       "li",       "max-entropy", "mean", "min-error", "minimum",
    "moments", "otsu",  "percentile", "renyi-entropy", "shanbhag", "triangle",    "yen"};

/// A histogram's counts: at least two bins, the first and last occupied.
using BinCounts = std::span<const std::uint64_t>;

/// The last bin of the dark class. Throws StepError if the method does not converge.
int solve_threshold(ThresholdMethod method, BinCounts counts);

/// The last bin of each class except the brightest, at the exact optimum of Otsu's criterion. Throws StepError if fewer
/// than `class_count` bins are occupied.
std::vector<int> solve_multi_otsu(BinCounts counts, int class_count);

}  // namespace limen
