#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/filters/labels/input_layer.hpp"

namespace limen {

/// A Boolean function of a pixel's membership in the step's own mask and in the named layer's.
enum class MaskLogic { difference, intersection, set_union, symmetric_difference };

void combine_with_input_layer(StepResult& step_result, MaskLogic logic);

/// CRTP hook: `layer_help`, which describes the `layer` parameter.
template <class Derived, MaskLogic Logic>
struct LayerLogic : FilterBase<Derived, Family::mask> {
  std::string layer = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.layer, make_layer_param(Derived::layer_help));
  }

  void apply_step(StepResult& step_result) const { combine_with_input_layer(step_result, Logic); }
};

struct SubtractLayer : LayerLogic<SubtractLayer, MaskLogic::difference> {
  static constexpr StepInfo info{"subtract-layer", "Subtract layer", "Removes an earlier layer's pixels, as for a ring",
                                 "An object that falls into several parts stays one object. One with no pixel left is "
                                 "dropped.",
                                 "IdentifyTertiaryObjects, cytoplasm"};
  static constexpr std::string_view layer_help = "The layer whose pixels are removed";
};

struct IntersectLayer : LayerLogic<IntersectLayer, MaskLogic::intersection> {
  static constexpr StepInfo info{
      "intersect-layer", "Intersect layer", "Keeps only the pixels that an earlier layer has too",
      "An object that falls into several parts stays one object. One with no pixel left is dropped.",
      "MaskObjects, logical and"};
  static constexpr std::string_view layer_help = "The layer whose pixels are kept";
};

struct AddLayer : LayerLogic<AddLayer, MaskLogic::set_union> {
  static constexpr StepInfo info{
      "add-layer", "Unite with layer", "Adds an earlier layer's pixels",
      "Objects keep their pixels and never merge. The other pixels of each of the layer's objects join the object that "
      "it overlaps most; of several, the one with the lowest number. Without an overlap it becomes a new object.",
      "CombineObjects, union, logical or"};
  static constexpr std::string_view layer_help = "The layer whose pixels are added";
};

struct XorLayer : LayerLogic<XorLayer, MaskLogic::symmetric_difference> {
  static constexpr StepInfo info{
      "xor-layer", "Exclusive or with layer", "Keeps the pixels that are in only one of two layers",
      "The objects of add-layer, without the pixels that both layers have.", "symmetric difference"};
  static constexpr std::string_view layer_help = "The layer to compare with";
};

}  // namespace limen
