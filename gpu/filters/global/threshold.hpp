#pragma once

#include "gpu/filters/sample/exclusion.hpp"

namespace limen {

struct Threshold : FilterBase<Threshold, Family::global> {
  static constexpr StepInfo info{"threshold", "Manual threshold", "Selects the values between two bounds",
                                 "low ≤ value ≤ high. Both bounds are in the file's own units.",
                                 "binarize, binary, fixed level, inRange"};

  std::optional<double> low;
  std::optional<double> high;
  Exclusion exclusion = Exclusion::none;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.low,
          Param{"low", -unbounded, unbounded, "The lowest value selected", Scale::intensity, "none"}.copy_with_role(
              Role::lower_bound));
    field(self.high,
          Param{"high", -unbounded, unbounded, "The highest value selected", Scale::intensity, "none"}.copy_with_role(
              Role::upper_bound));
    field(self.exclusion, exclusion_param);
  }

  void check_parameters() const { check_bounds(info.id, "low", low, "high", high); }
  std::optional<Foreground> get_foreground() const { return high && !low ? Foreground::dark : Foreground::bright; }
  static bool set_foreground(Foreground /*side*/) { return false; }
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
