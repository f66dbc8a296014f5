#pragma once

#include "gpu/filters/global/histogram_threshold.hpp"

namespace limen {

struct MultiOtsu : HistogramThreshold<MultiOtsu> {
  static constexpr StepInfo info{
      "multi-otsu", "Multi-Otsu", "Splits the histogram into several classes and selects some",
      "The exact partition with the greatest variance between classes, numbered from the "
      "darkest. The reported threshold is the selection's lower level, or else its upper one. "
      "The summary has each class's fraction of the valid pixels, and the levels between the classes.",
      "multilevel, phases"};

  int class_count = 3;
  std::optional<int> first_class;
  std::optional<int> last_class;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.class_count, Param{"classes", 2, 5, "How many kinds of material there are"});
    field(self.first_class, Param{"first", 1, 5, "The darkest class to select; auto is the same as last"});
    field(self.last_class, Param{"last", 1, 5, "The brightest class to select; auto is the brightest of all"});
    field(self.scope, scope_param);
    field(self.exclusion, exclusion_param);
  }

  std::optional<Foreground> get_foreground() const {
    return first_class.value_or(last_class.value_or(0)) == 1 ? Foreground::dark : Foreground::bright;
  }
  bool set_foreground(Foreground side) {
    first_class.reset();
    last_class = side == Foreground::dark ? std::optional(1) : std::nullopt;
    return true;
  }
  void check_parameters() const;
  /// A copy with `first_class` and `last_class` set.
  MultiOtsu resolve_classes() const;
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
