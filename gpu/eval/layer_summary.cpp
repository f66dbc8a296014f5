#include "gpu/eval/layer_summary.hpp"

#include <cmath>
#include <ranges>

#include "gpu/analysis/region_membership.hpp"

namespace limen {

std::vector<RegionSummary> summarize_regions(const StepResult& step_result,
                                             std::span<const LayerTables::ColumnPointer> columns) {
  std::vector<RegionSummary> summaries;
  const auto add_summary = [&](std::string_view name, const Totals& totals, const auto& object_indices) {
    RegionSummary& summary = summaries.emplace_back(std::string(name), totals);
    for (const LayerTables::ColumnPointer& column : columns) {
      RuleTotals& rule_totals = summary.rule_totals.emplace_back();
      for (const uint32_t object : object_indices) {
        const double value = column->values[object];
        if (column->role == ColumnRole::membership ? value == 0 : std::isnan(value)) continue;
        ++rule_totals.object_count;
        rule_totals.sum += value;
      }
    }
  };
  const Totals totals = compute_totals(step_result);
  add_summary(whole_region_name, totals, std::views::iota(0U, uint32_t(totals.object_count)));
  const std::vector<RegionContent> contents = find_region_contents(step_result);
  for (size_t i = 0; i < contents.size(); ++i) {
    add_summary(step_result.region.named[i].name, contents[i].totals, contents[i].object_indices);
  }
  return summaries;
}

}  // namespace limen
