#pragma once

#include <functional>
#include <string_view>

#include "gpu/analysis/measurement_column.hpp"

namespace limen {

/// The values of an expression for all objects.
struct FormulaValues {
  std::vector<double> values;
  /// See MeasurementColumn::length_exponent.
  double length_exponent = 0;
  /// Set if the expression has no column, even if there are no objects.
  std::optional<double> constant = {};
};

/// Computes an expression for `row_count` objects.
using Formula = std::function<FormulaValues(const ColumnLookup& get_column, size_t row_count)>;

/// Parses an expression over numbers and column names. Throws a RecipeError that names the position of the fault.
Formula parse_formula(std::string_view text);

/// `text`, a formula or a column's name, with `new_name` in its references to the layer `old_name`.
std::string rename_referenced_layer(std::string_view text, std::string_view old_name, std::string_view new_name);

/// Throws a RecipeError that names `step` unless a formula can refer to a column named `name`.
void check_column_name(std::string_view step, std::string_view name);

}  // namespace limen
