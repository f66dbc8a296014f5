#pragma once

#include "gpu/filters/global/histogram_threshold.hpp"

namespace limen {

struct Hysteresis : HistogramThreshold<Hysteresis> {
  static constexpr StepInfo info{
      "hysteresis", "Hysteresis", "Keeps faint parts only where they join clear ones",
      "The 8-connected objects of value ≥ low that reach high; for dark objects, those of value ≤ high that reach "
      "low. Automatic bounds part the three classes of multi-otsu; they coincide if two of those are only noise.",
      "double threshold"};

  std::optional<double> low;
  std::optional<double> high;
  Foreground foreground = Foreground::bright;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.low,
          Param{"low", -unbounded, unbounded, "The lower bound", Scale::intensity}.copy_with_role(Role::lower_bound));
    field(self.high,
          Param{"high", -unbounded, unbounded, "The upper bound", Scale::intensity}.copy_with_role(Role::upper_bound));
    field(self.foreground, polarity_param);
    field(self.scope, scope_param);
    field(self.exclusion, exclusion_param);
  }

  void check_parameters() const { check_bounds(info.id, "low", low, "high", high); }
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
