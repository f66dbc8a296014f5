#pragma once

#include "app/model/document/step_list.hpp"
#include "app/model/preview/table_preview.hpp"

namespace limen::gui {

/// A step's parameter with Role::column, and the bounds on it.
struct ColumnFields {
  Field column;
  Field low;
  Field high;
};

std::vector<ColumnFields> get_column_fields(const Step& step);

/// `step` with its bounds in the units of their columns, which bare numbers are taken to have. A bound that cannot be
/// converted stays as it is.
Step convert_to_column_units(Step step, const TablePreview& table, const ImageScale& scale);

/// Sets the column parameter `key`, and clears its bounds, which applied to the old column.
void set_limit_column(Step& step, std::string_view key, std::string_view column_name);

/// A class without limits on the column.
Step make_class_step(std::string_view column_name);

/// `step` with a number after its name, if one of `steps` of its family has that name.
Step make_name_unique(Step step, const StepList& steps);

/// `formula` with `column_name` as a further operand: after a division sign, unless it ends with an operator.
std::string append_formula_operand(std::string_view formula, std::string_view column_name);

}  // namespace limen::gui
