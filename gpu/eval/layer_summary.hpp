#pragma once

#include "gpu/analysis/totals.hpp"
#include "gpu/eval/layer_table.hpp"

namespace limen {

/// Of the objects of one region, in one column that a rule defines.
struct RuleTotals {
  /// The members of a class, or the objects with a value.
  uint64_t object_count = 0;
  double sum = 0;
};

struct RegionSummary {
  std::string name;
  Totals totals;
  /// One for each of the `columns` given to summarize_regions().
  std::vector<RuleTotals> rule_totals = {};
};

/// The entire layer, and then each named region. `columns` are of the objects of `step_result`.
std::vector<RegionSummary> summarize_regions(const StepResult& step_result,
                                             std::span<const LayerTables::ColumnPointer> columns);

}  // namespace limen
