#pragma once

#include <optional>
#include <string_view>

#include "gpu/analysis/step_result.hpp"

namespace limen {

/// A reason why a result may be wrong although it is insensitive to the threshold.
enum class ResultWarning {
  /// The plane contains only noise.
  noise,
  /// The threshold selects the background's side of the histogram.
  background,
};

/// `result` is the recipe's last step result. `background` applies at every level that selects more than half of the
/// pixels; `noise` applies at all levels.
std::optional<ResultWarning> find_result_warning(const StepResult& result);

/// Whether `warning` applies to a mask that covers `fraction` of the valid pixels.
constexpr bool is_warning_applicable(std::optional<ResultWarning> warning, double fraction) {
  return warning == ResultWarning::noise || (warning == ResultWarning::background && fraction > 0.5);
}

/// A short sentence for the user.
std::string_view describe_result_warning(ResultWarning warning);

}  // namespace limen
