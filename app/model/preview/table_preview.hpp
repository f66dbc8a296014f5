#pragma once

#include <map>

#include "app/model/editing/measure_histogram.hpp"
#include "gpu/eval/layer_summary.hpp"

namespace limen::gui {

/// What the window shows of one layer's derived columns, classes and named regions.
struct TablePreview {
  struct PlottedColumn {
    LayerTables::ColumnPointer column;
    MeasureHistogram histogram;
  };

  struct RuleResult {
    std::string name;
    /// Null if `error` is set.
    LayerTables::ColumnPointer column = {};
    std::string error = {};
    RuleTotals totals = {};
    /// The pixels of the members, for a class.
    BitMask members = {};
  };

  /// One for each of StepResult::column_rules.
  std::vector<RuleResult> rules = {};
  /// The pixels of the objects in no class; null without classes.
  BitMask unclassified = {};
  /// The columns that steps have limits on, by their names in those steps.
  std::map<std::string, PlottedColumn> plotted_columns = {};
  /// See LayerTables::list_column_names().
  std::vector<std::string> column_names = {};
  /// What the file calls the channels that those names give by number.
  std::vector<std::string> channel_names = {};
  /// Empty without rules and named regions.
  std::vector<RegionSummary> regions = {};

  /// Null if the preview is older than the step that names the column, or if there is no such column.
  const PlottedColumn* find_plotted_column(const std::string& name) const {
    const auto found = plotted_columns.find(name);
    return found == plotted_columns.end() ? nullptr : &found->second;
  }
};

/// Computes nothing for a layer without rules and named regions.
TablePreview compute_table_preview(LayerTables& tables, size_t layer_index);

}  // namespace limen::gui
