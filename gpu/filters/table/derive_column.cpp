#include "gpu/filters/table/derive_column.hpp"

#include <cmath>

#include "gpu/filters/table/formula.hpp"

namespace limen {

void DeriveColumn::check_parameters() const {
  check_column_name(info.id, name);
  parse_formula(formula);
}

void DeriveColumn::apply_step(StepResult& step_result) const {
  const auto compute_values = [compute = parse_formula(formula), length_unit = step_result.pixel_size.unit](
                                  MeasurementColumn& column, const ColumnLookup& get_column) {
    FormulaValues result = compute(get_column, column.values.size());
    column.values = std::move(result.values);
    column.length_exponent = result.length_exponent;
    if (!std::isnan(result.length_exponent)) column.unit = format_unit_power(length_unit, result.length_exponent);
  };
  step_result.column_rules.push_back({name, ColumnRole::derived, compute_values});
}

}  // namespace limen
