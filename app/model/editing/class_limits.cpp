#include "app/model/editing/class_limits.hpp"

#include <algorithm>
#include <format>

#include "gpu/core/error.hpp"
#include "gpu/filters/table/classify.hpp"

namespace limen::gui {

std::vector<ColumnFields> get_column_fields(const Step& step) {
  const std::vector<Field> fields = get_step_fields(step);
  std::vector<ColumnFields> columns;
  for (size_t i = 0; i + 2 < fields.size(); ++i) {
    if (fields[i].param.role == Role::column) columns.push_back({fields[i], fields[i + 1], fields[i + 2]});
  }
  return columns;
}

Step convert_to_column_units(Step step, const TablePreview& table, const ImageScale& scale) {
  for (const auto& [column_field, low, high] : get_column_fields(step)) {
    const TablePreview::PlottedColumn* plotted = table.find_plotted_column(column_field.text);
    const std::optional<Measure> measure = plotted ? find_size_measure(*plotted->column) : std::nullopt;
    for (const Field& bound : {low, high}) {
      if (!measure || !bound.value) continue;
      try {
        const double value = bound.unit == Unit{}
                                 ? *bound.value
                                 : convert_column_limit({*bound.value, *bound.unit}, *plotted->column, scale, "");
        set_parameter_quantity(step, bound.param.key, {value, get_unit(*measure, scale.pixel)});
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the step's rule has the same error.
      }
    }
  }
  return step;
}

void set_limit_column(Step& step, std::string_view key, std::string_view column_name) {
  for (const auto& [column, low, high] : get_column_fields(step)) {
    if (column.param.key != key || column.text == column_name) continue;
    set_parameter_text(step, key, column_name);
    set_parameter_value(step, low.param.key, std::nullopt);
    set_parameter_value(step, high.param.key, std::nullopt);
  }
}

Step make_class_step(std::string_view column_name) {
  Classify classify;
  classify.first.column = column_name;
  return classify;
}

Step make_name_unique(Step step, const StepList& steps) {
  const std::optional<Field> field = find_role_field(step, Role::name);
  if (!field || field->text.empty()) return step;
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(steps.get_entries(), [&](const StepEntry& other) {
      const std::optional<Field> other_field = find_role_field(other.filter, Role::name);
      return get_step_family(other.filter) == get_step_family(step) && other_field && other_field->text == name;
    });
  };
  std::string name = field->text;
  for (int number = 2; is_taken(name); ++number) name = std::format("{}_{}", field->text, number);
  set_parameter_text(step, field->param.key, name);
  return step;
}

std::string append_formula_operand(std::string_view formula, std::string_view column_name) {
  if (formula.empty()) return std::string(column_name);
  return std::format("{}{}{}", formula, std::string_view("+-*/^(,").contains(formula.back()) ? " " : " / ",
                     column_name);
}

}  // namespace limen::gui
