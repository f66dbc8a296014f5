#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

/// Inclusive limits on one column of the table.
struct ColumnLimits {
  /// Empty if the limits are not used.
  std::string column = {};
  std::optional<Quantity> min = {};
  std::optional<Quantity> max = {};
};

/// The measure whose units `column` has; std::nullopt unless it is a length or an area.
std::optional<Measure> find_size_measure(const MeasurementColumn& column);
/// `limit` in the unit of `column`. Throws a StepError that starts with `label`.
double convert_column_limit(Quantity limit, const MeasurementColumn& column, const ImageScale& scale,
                            std::string_view label);

struct Classify : FilterBase<Classify, Family::table> {
  static constexpr StepInfo info{
      "classify", "Class", "Counts the objects within limits on one or two columns, and keeps all",
      "Adds the column NAME: 1 where min ≤ column ≤ max and min2 ≤ column2 ≤ max2, otherwise 0, as for an empty cell. "
      "The summary gains NAME_objects and NAME_percent. Classes may overlap.",
      "gate, percent positive, ClassifyObjects, scatter plot"};

  std::string name = "positive";
  ColumnLimits first{"area"};
  ColumnLimits second;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    const auto describe_limits = [&](auto& limits, std::array<std::string_view, 3> keys, std::string_view help) {
      field(limits.column, Param{.key = keys[0], .help = help, .role = Role::column});
      field(limits.min, Param{keys[1], -unbounded, unbounded, "The lowest value; a size has its unit, as in 30um2",
                              Scale::column, "none"}
                            .copy_with_role(Role::lower_bound));
      field(limits.max,
            Param{keys[2], -unbounded, unbounded, "The highest value", Scale::column, "none"}.copy_with_role(
                Role::upper_bound));
    };
    field(self.name, Param{.key = "name", .help = "The class's name", .role = Role::name});
    describe_limits(self.first, {"column", "min", "max"}, "Any column of the layer's table, or LAYER.COLUMN");
    describe_limits(self.second, {"column2", "min2", "max2"}, "A second column, if any");
  }

  void check_parameters() const;
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
