#include "app/tuning/result_warning.hpp"

#include "gpu/analysis/image_statistics.hpp"

namespace limen {

std::optional<ResultWarning> find_result_warning(const StepResult& result) {
  if (is_noise(result.unfiltered)) return ResultWarning::noise;
  if (!result.threshold_bounds || result.threshold_bounds->low.has_value() == result.threshold_bounds->high.has_value())
    return {};
  const Foreground foreground = result.threshold_bounds->low ? Foreground::bright : Foreground::dark;
  return estimate_foreground(result.gray, foreground) == foreground ? std::nullopt
                                                                    : std::optional(ResultWarning::background);
}

std::string_view describe_result_warning(ResultWarning warning) {
  return warning == ResultWarning::noise ? "This plane looks like noise only."
                                         : "This looks like the background, not the objects.";
}

}  // namespace limen
