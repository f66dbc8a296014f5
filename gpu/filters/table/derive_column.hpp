#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

struct DeriveColumn : FilterBase<DeriveColumn, Family::table> {
  static constexpr StepInfo info{
      "derive-column", "Derived column", "Adds a column from a formula, such as a ratio of two layers' means",
      "A formula has columns, numbers, pi, + - * / ^, and min, max, abs, sqrt, exp, ln, log2 and log10. LAYER.COLUMN "
      "is the parent's value, or else the mean over that layer's objects within the object or its parent. A missing "
      "operand or a division by zero gives an empty cell.",
      "ratio, formula, expression, CalculateMath"};

  std::string name = "ratio";
  std::string formula = "major_axis / minor_axis";

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.name, Param{.key = "name", .help = "The new column's name", .role = Role::name});
    field(self.formula, Param{.key = "formula", .help = "Such as mean_2 / ring.mean_2", .role = Role::formula});
  }

  void check_parameters() const;
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
