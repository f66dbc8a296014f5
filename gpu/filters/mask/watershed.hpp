#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

/// Cuts the objects of a step result along the watershed lines of a relief. `make_relief` receives the distance map of
/// the objects, in pixel widths. The parts of a labelled object inherit its attributes.
void split_by_watershed(StepResult& step_result, const std::function<Image<float>(const Image<float>&)>& make_relief,
                        float depth);

struct Watershed : FilterBase<Watershed, Family::mask> {
  static constexpr StepInfo info{
      "watershed", "Watershed", "Splits objects that touch",
      "Each pixel climbs the exact distance map to a peak. Two basins stay apart if both peaks are more than depth "
      "above the pass between them, and a line one pixel wide is cleared there.",
      "declump, separate touching"};

  float depth = 1;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.depth, Param{"depth", 0, 100, "How pinched a neck must be, in pixel widths; lower splits more eagerly",
                            Scale::logarithmic});
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
