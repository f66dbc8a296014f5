#include "gpu/analysis/methods.hpp"

#include <algorithm>
#include <format>

#include "gpu/analysis/solvers/solvers.hpp"
#include "gpu/core/error.hpp"

namespace limen {

int solve_threshold(ThresholdMethod method, BinCounts counts) {
  using namespace solvers;
  static constexpr std::array solver_table{
      solve_imagej_default, solve_huang,     solve_intermodes, solve_isodata, solve_li,   solve_max_entropy,
      solve_mean,           solve_min_error, solve_minimum,    solve_moments, solve_otsu, solve_percentile,
      solve_renyi_entropy,  solve_shanbhag,  solve_triangle,   solve_yen};
  static_assert(solver_table.size() == method_names.size());

  if (counts.size() == 2) return 0;
  // On a highly skewed histogram, rounding can leave a class empty.
  if (const SplitBin split = solver_table.at(size_t(method))(counts))
    return std::clamp(*split, 0, int(counts.size()) - 2);
  throw StepError(std::format("method '{}' does not converge on this image's histogram; try another, such as otsu",
                              method_names.at(size_t(method))));
}

}  // namespace limen
