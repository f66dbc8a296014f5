#include "app/model/preview/table_preview.hpp"

#include "gpu/core/error.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen::gui {
namespace {

void add_plotted_columns(TablePreview& preview, LayerTables& tables, size_t layer_index, const Step& step) {
  for (const Field& field : get_step_fields(step)) {
    if (field.param.role != Role::column || field.text.empty() || preview.plotted_columns.contains(field.text))
      continue;
    try {
      const LayerTables::ColumnPointer column = tables.get_column(layer_index, field.text);
      preview.plotted_columns.emplace(field.text,
                                      TablePreview::PlottedColumn{column, MeasureHistogram(column->values)});
    } catch (const StepError&) {  // NOLINT(bugprone-empty-catch): the step's rule has the same error.
    }
  }
}

}  // namespace

TablePreview compute_table_preview(LayerTables& tables, size_t layer_index) {
  const StepResult& result = tables.get_evaluation().layers[layer_index].get_last_result();
  TablePreview preview;
  if (!result.mask || (result.column_rules.empty() && result.region.named.empty())) return preview;
  Backend& backend = result.gray.get_backend();
  std::vector<LayerTables::ColumnPointer> columns;
  for (const ColumnRule& rule : result.column_rules) {
    TablePreview::RuleResult& rule_result = preview.rules.emplace_back(rule.name);
    try {
      rule_result.column = columns.emplace_back(tables.get_rule_column(layer_index, preview.rules.size() - 1));
    } catch (const StepError& error) {
      rule_result.error = error.what();
    }
    if (!rule_result.column || rule.role != ColumnRole::membership) continue;
    rule_result.members = backend.get_object_ops().select_objects_in_range(
        result.mask.get_label_map(), Array<double>(backend, rule_result.column->values), 1, 1);
    preview.unclassified = (preview.unclassified ? preview.unclassified : result.mask.get_bits()) - rule_result.members;
  }
  preview.regions = summarize_regions(result, columns);
  for (size_t column_index = 0; TablePreview::RuleResult& rule : preview.rules) {
    if (rule.column) rule.totals = preview.regions.front().rule_totals[column_index++];
  }
  for (const Step& step : tables.get_evaluation().request.recipe.layers[layer_index].steps) {
    if (get_step_family(step) == Family::table) add_plotted_columns(preview, tables, layer_index, step);
  }
  if (!preview.rules.empty()) preview.column_names = tables.list_column_names(layer_index);
  return preview;
}

}  // namespace limen::gui
