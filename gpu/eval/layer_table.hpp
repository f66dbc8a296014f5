#pragma once

#include <map>
#include <span>
#include <vector>

#include "gpu/analysis/measurements.hpp"
#include "gpu/eval/evaluation.hpp"

namespace limen {

/// The columns of the object tables of all layers. Each is computed on first use, and once. Methods throw StepError for
/// a column that does not exist or depends on itself. The layer that they are given must have a mask.
class LayerTables {
 public:
  using ColumnPointer = std::shared_ptr<const MeasurementColumn>;

  /// Keeps a reference to `evaluation`.
  explicit LayerTables(const Evaluation& evaluation) : evaluation_(&evaluation) {}

  const Evaluation& get_evaluation() const { return *evaluation_; }
  /// `name` is that of a column, or LAYER.COLUMN: for each object its parent's value, or else the mean over that
  /// layer's objects that descend from it or from its nearest ancestor that has any.
  ColumnPointer get_column(size_t layer_index, std::string_view name);
  /// The column of one of the layer's StepResult::column_rules.
  ColumnPointer get_rule_column(size_t layer_index, size_t rule_index);
  /// Names that get_column() knows: first areas, mean intensities, counts and added columns, also those of related
  /// layers, and then the layer's other measures.
  std::vector<std::string> list_column_names(size_t layer_index);
  /// All columns of a layer's table: `measures`, those that relate it to other layers, and those that steps add.
  std::vector<MeasurementColumn> collect_columns(size_t layer_index, std::span<const Measure> measures,
                                                 bool skips_failed_columns = false);

 private:
  struct Entry {
    /// Has no values until `is_computed`.
    std::shared_ptr<MeasurementColumn> column;
    /// Null for a measure of the layer's own objects.
    std::function<void(MeasurementColumn&)> compute_values = {};
    bool is_computed = false;
    bool is_in_progress = false;
  };

  const StepResult& get_result(size_t layer_index) const;
  std::vector<Entry>& get_entries(size_t layer_index);
  void append_child_entries(std::vector<Entry>& entries, size_t child_index, const ParentLink& link);
  /// Measures several columns in one pass over the objects.
  void compute_measures(size_t layer_index, std::span<const Measure> measures);
  ColumnPointer compute_entry(size_t layer_index, Entry& entry);
  ColumnPointer compute_related_column(size_t layer_index, std::string_view layer_name, std::string_view column_name);

  const Evaluation* evaluation_;
  std::map<size_t, std::vector<Entry>> entries_;
};

inline std::vector<MeasurementColumn> measure_layer(const Evaluation& evaluation, size_t layer_index,
                                                    std::span<const Measure> measures) {
  return LayerTables(evaluation).collect_columns(layer_index, measures);
}

}  // namespace limen
