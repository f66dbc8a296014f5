#pragma once

#include "gpu/analysis/methods.hpp"
#include "gpu/filters/global/histogram_threshold.hpp"

namespace limen {

struct AutoThreshold : HistogramThreshold<AutoThreshold> {
  static constexpr StepInfo info{
      "auto", "Automatic threshold", "Finds one threshold from the histogram",
      "The method picks a level from the full-depth histogram; the offset is added to it. The automatic foreground is "
      "dark if both the histogram's longer tail and the strongest spots are.",
      "binarize, make binary, auto threshold"};

  ThresholdMethod method = ThresholdMethod::otsu;
  float offset = 0;
  std::optional<Foreground> foreground = Foreground::bright;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.method,
          Param::make_choice("method", method_names, "How the level is chosen").copy_with_role(Role::method));
    field(self.offset, level_offset_param);
    field(self.foreground, foreground_param);
    field(self.scope, scope_param);
    field(self.exclusion, exclusion_param);
  }

  void apply_step(StepResult& step_result) const;

  ThresholdBounds compute_bounds(const Histogram& histogram) const {
    const double level = histogram.get_level_after(solve_threshold(method, histogram.counts)) + offset;
    return foreground == Foreground::bright ? ThresholdBounds{level, level, {}} : ThresholdBounds{level, {}, level};
  }
};

}  // namespace limen
