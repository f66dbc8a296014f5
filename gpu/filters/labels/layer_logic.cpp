#include "gpu/filters/labels/layer_logic.hpp"

#include "gpu/analysis/relabel.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

void combine_with_input_layer(StepResult& step_result, MaskLogic logic) {
  const Mask& own = step_result.mask;
  const Mask& other = get_input_layer(step_result).mask;
  if (logic == MaskLogic::difference || logic == MaskLogic::intersection) {
    step_result.mask = crop_objects(own, logic == MaskLogic::difference ? ~other.get_bits() : other.get_bits());
    return;
  }
  const BitMask added = restrict_mask(other.get_bits() - own.get_bits(), step_result.gray.get_valid_mask());
  const BitMask kept = logic == MaskLogic::set_union ? own.get_bits() : own.get_bits() - other.get_bits();
  replace_mask(step_result, add_objects(own, other.get_label_map(), kept | added));
}

}  // namespace limen
