#include "gpu/filters/table/classify.hpp"

#include <cmath>
#include <format>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/filters/table/formula.hpp"

namespace limen {
namespace {

/// Clears `membership` outside the limits. `suffix` ends the keys of their parameters.
void apply_column_limits(std::vector<double>& membership, const ColumnLimits& limits, const MeasurementColumn& column,
                         const ImageScale& scale, std::string_view suffix) {
  // A limit has float precision, so widen it to include every double that rounds to it.
  const auto resolve_limit = [&](const std::optional<Quantity>& limit, std::string_view key, float outward) -> double {
    if (!limit) return outward;
    const double value = convert_column_limit(*limit, column, scale, std::format("classify: {}{}", key, suffix));
    return std::abs(value) >= 0x1p24 ? value : (double(float(value)) + std::nextafter(float(value), outward)) / 2;
  };
  const double low = resolve_limit(limits.min, "min", -INFINITY);
  const double high = resolve_limit(limits.max, "max", INFINITY);
  if (low > high) throw StepError(std::format("classify: on this image min{0} is above max{0}; swap them", suffix));
  for (size_t i = 0; i < membership.size(); ++i) membership[i] *= column.values[i] >= low && column.values[i] <= high;
}

}  // namespace

std::optional<Measure> find_size_measure(const MeasurementColumn& column) {
  if (column.length_exponent != 1 && column.length_exponent != 2) return {};
  return column.measure.value_or(column.length_exponent == 2 ? Measure::area : Measure::equivalent_diameter);
}

double convert_column_limit(Quantity limit, const MeasurementColumn& column, const ImageScale& scale,
                            std::string_view label) {
  const double exponent = column.length_exponent;
  const std::optional<Measure> measure = find_size_measure(column);
  if (limit.unit != Unit{} && !(measure && (limit.unit.power == 0 || limit.unit.power == exponent))) {
    throw StepError(std::format("{}={}{} does not suit the column {}; {}", label, format_parameter(limit.value),
                                format_unit(limit.unit), column.name,
                                exponent == 2 ? "use an area such as um2, or px"
                                : measure     ? "use a length such as um, or px"
                                              : "write a bare number"));
  }
  return measure ? convert_quantity(limit, *measure, scale, label) : limit.value;
}

void Classify::check_parameters() const {
  check_column_name(info.id, name);
  for (const auto& [limits, suffix] : {std::pair(&first, ""), std::pair(&second, "2")}) {
    const auto& [column, min, max] = *limits;
    if (column.empty() && (limits == &first || min || max))
      throw RecipeError(std::format("classify: column{} is empty; name a column of the table", suffix));
    if (min && max && min->unit == max->unit)
      check_bounds(info.id, std::format("min{}", suffix), min->value, std::format("max{}", suffix), max->value);
  }
}

void Classify::apply_step(StepResult& step_result) const {
  const auto compute_values = [step = *this, scale = step_result.get_scale()](MeasurementColumn& column,
                                                                              const ColumnLookup& get_column) {
    std::ranges::fill(column.values, 1);
    apply_column_limits(column.values, step.first, get_column(step.first.column), scale, "");
    if (step.second.column.empty()) return;
    const MeasurementColumn& second_column = get_column(step.second.column);
    // Without limits it is only the scatter plot's other axis, and its empty cells exclude no object.
    if (step.second.min || step.second.max) apply_column_limits(column.values, step.second, second_column, scale, "2");
  };
  step_result.column_rules.push_back({name, ColumnRole::membership, compute_values});
}

}  // namespace limen
