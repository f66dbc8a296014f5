#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

struct ExpandLabels : FilterBase<ExpandLabels, Family::mask> {
  static constexpr StepInfo info{
      "expand-labels", "Expand labels", "Grows objects into cells or rings, without merging them",
      "Each valid pixel joins the object of the nearest foreground pixel, if the Euclidean distance between their "
      "centres is at most distance. Of equally near pixels the leftmost counts, then the upper one.",
      "IdentifySecondaryObjects, grow cells"};

  Quantity distance{5};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.distance,
          Param{"distance", 0, 10000, "How far objects grow, in pixel widths or as in 2um", Scale::logarithmic}
              .make_length());
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
