#include "app/export/table.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "app/export/summary_table.hpp"
#include "app/io/units.hpp"
#include "gpu/core/error.hpp"
#include "gpu/eval/layer_table.hpp"

namespace limen {
namespace {

Table make_object_table(const Evaluation& evaluation, size_t layer_index, std::span<const Measure> measures) {
  const StepResult& result = evaluation.layers[layer_index].get_last_result();
  std::vector<double> object_numbers(result.mask.get_label_map().count);
  std::ranges::iota(object_numbers, 1);
  Table table{object_numbers.size(), {{"unit", convert_unit_to_ascii(result.pixel_size.unit)}}};
  table.columns.emplace_back("object", std::move(object_numbers));
  for (MeasurementColumn& column : measure_layer(evaluation, layer_index, measures)) {
    if (column.role == ColumnRole::derived || column.role == ColumnRole::membership)
      table.length_exponents[column.name] = column.length_exponent;
    if (column.labels.empty()) {
      table.columns.emplace_back(column.name, std::move(column.values));
    } else {
      table.columns.emplace_back(column.name, Table::TextCells{std::move(column.labels), std::move(column.values)});
    }
  }
  return table;
}

}  // namespace

Table make_layer_table(Evaluator& evaluator, const Evaluation& evaluation, const std::filesystem::path& file,
                       const TableTarget& target, const TableOptions& options) {
  Table table;
  try {
    table = target.kind == TableKind::objects ? make_object_table(evaluation, target.layer_index, options.measures)
                                              : make_summary_table(evaluator, evaluation, target.layer_index, options);
  } catch (const StepError& error) {
    throw StepError(add_layer_context(evaluation.request.recipe, target.layer_index, error.what()));
  }
  decltype(table.columns) key_columns{{"file", file.native()}, {"plane", *evaluation.request.plane + 1.0}};
  for (const auto& [name, value] : options.text_columns) {
    if (std::ranges::contains(table.columns, name, &decltype(table.columns)::value_type::first)) {
      throw Error(std::format("the {0} has a column '{1}' already; rename {{{1}}} in --group",
                              get_kind_name(target.kind), name));
    }
    key_columns.emplace_back(name, value);
  }
  if (target.has_layer_column)
    key_columns.emplace_back("layer", evaluation.request.recipe.layers[target.layer_index].name);
  table.columns.insert_range(table.columns.begin(), key_columns);
  return table;
}

}  // namespace limen
