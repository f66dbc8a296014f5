#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

struct RemoveDebris : MaskFilter<RemoveDebris> {
  static constexpr StepInfo info{
      "remove-debris",
      "Remove debris",
      "Drops what is tiny beside the other objects",
      "Keeps the objects of at least share x the typical area: the median when each object counts by the square root "
      "of its area, so that neither specks nor one clump decide it.",
      "despeckle",
      Rejection::by_rule};

  float min_area_fraction = 0.06F;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.min_area_fraction, Param{"share", 0, 1, "The smallest area to keep, as a share of the typical one"});
  }

  BitMask apply_filter(const StepResult& step_result) const;
};

}  // namespace limen
