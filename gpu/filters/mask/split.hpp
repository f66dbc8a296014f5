#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

/// A watershed on logarithmic heights: `depth` is a ratio, so one value applies to objects of every size.
struct SplitObjects : FilterBase<SplitObjects, Family::mask> {
  static constexpr StepInfo info{
      "split", "Split by shape and brightness", "Splits objects that touch, whatever their size",
      "As watershed, on the relief ln(distance + 4) + brightness x ln(contrast). The contrast is the value, blurred by "
      "a fifth of the objects' radius, from 0 at the background's median to 1 at the foreground's, and at least 0.1.",
      "declump, separate touching"};

  float depth = 0.09F;
  float brightness = 0.5F;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.depth, Param{"depth", 0, 1, "How much narrower or dimmer a neck must be; lower splits more eagerly"});
    field(self.brightness, Param{"brightness", 0, 2, "How much a dim seam counts beside a narrow neck"});
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
