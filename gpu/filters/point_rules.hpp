#pragma once

#include "every/colour.hpp"
#include "gpu/kernels/pixel/midpoint_rule.hpp"

namespace limen {

using ColourRanges = TypeList<RgbRange, HsvRange, LabRange>;

/// gpu/dispatch instantiates each back end's three-input kernel for every type here.
struct AnyPointRule : VariantOf<ColourRanges, TypeList<MidpointRule>> {
  using variant::variant;
};

}  // namespace limen
