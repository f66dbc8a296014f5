#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/filters/labels/input_layer.hpp"

namespace limen {

struct AssignParent : FilterBase<AssignParent, Family::objects> {
  static constexpr StepInfo info{
      "assign-parent",
      "Assign parent",
      "Keeps the objects that lie in those of an earlier layer",
      "Keeps each object, uncropped, that shares a pixel with the layer. Its parent is the object with the largest "
      "overlap; of several, the one with the lowest number.",
      "RelateObjects",
      Rejection::by_rule};

  std::string layer = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.layer, make_layer_param("The layer that holds the parents"));
  }

  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
