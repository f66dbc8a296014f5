#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gpu/eval/layer_table.hpp"

namespace limen::gui {

/// The columns of a layer's object table.
struct Measurements {
  std::vector<limen::MeasurementColumn> columns;
  /// What each of the first columns measures. The remaining columns relate the layer to others, or come from steps.
  std::vector<MeasureRequest> measures;
};

/// All measures. A column whose rule fails is left out, since its step shows the error. The layer's last result must
/// have a mask.
std::shared_ptr<const Measurements> measure_table_columns(LayerTables& tables, size_t layer_index);

struct SortOrder {
  /// 0 is the object number; `i + 1` is measurement column `i`.
  size_t column = 0;
  bool is_descending = false;

  bool operator==(const SortOrder&) const = default;
};

/// One row per object of a mask. Row and object indices are 0-based.
struct ObjectTable {
  /// The StepResult::cache_key of the result that has the objects.
  uint64_t result_key = 0;
  std::shared_ptr<const Measurements> measurements = {};
  /// Both permutations are empty if the table is unsorted.
  std::vector<uint32_t> objects_by_row = {};
  std::vector<uint32_t> rows_by_object = {};

  std::span<const limen::MeasurementColumn> get_columns() const { return measurements->columns; }
  size_t get_row_count() const { return get_columns().front().values.size(); }
  uint32_t get_object_index(size_t row) const { return objects_by_row.empty() ? uint32_t(row) : objects_by_row[row]; }
  size_t get_row_index(uint32_t object_index) const {
    return rows_by_object.empty() ? object_index : rows_by_object[object_index];
  }
  /// The index of the first column of `measure`.
  size_t find_column(Measure measure) const;
};

/// Of the values that are not NaN. A statistic of too few values is NaN.
struct ColumnStatistics {
  double mean;
  /// Of the sample, with n - 1.
  double deviation;
  double minimum;
  double maximum;
  double total;
};

ColumnStatistics compute_column_statistics(std::span<const double> values);

/// Such as "Equivalent diameter (µm)" or "Mean, DAPI".
std::string format_column_heading(const Measurements& measurements, size_t column_index,
                                  std::span<const std::string> channel_names);

/// The rows of the objects in `is_selected`, in the table's order, as tab-separated text with the CSV's column names.
std::string format_table_rows(const ObjectTable& table, const std::vector<bool>& is_selected);

/// A step that keeps objects by a measure, with no limits yet.
Step make_limit_step(const MeasureRequest& request);

/// Sorts a table that is in the objects' order. Equal values keep that order, and missing ones go last.
ObjectTable sort_table(ObjectTable table, SortOrder order);

}  // namespace limen::gui
