#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/filters/labels/input_layer.hpp"

namespace limen {

struct CopyLayer : FilterBase<CopyLayer, Family::labels> {
  static constexpr StepInfo info{
      "copy-layer", "Copy layer", "Starts from the objects of an earlier layer",
      "Each object's parent is its original. The copy has the source's region, within its own, and the source's "
      "channel unless it has a channel step."};

  std::string layer = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.layer, make_layer_param("The layer to copy"));
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
