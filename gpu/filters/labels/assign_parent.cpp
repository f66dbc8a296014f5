#include "gpu/filters/labels/assign_parent.hpp"

#include "gpu/analysis/relabel.hpp"
#include "gpu/ops/object_ops.hpp"

namespace limen {

void AssignParent::apply_step(StepResult& step_result) const {
  const LabelMap& children = step_result.mask.get_label_map();
  const LabelMap& parents = get_input_layer(step_result).mask.get_label_map();
  const BitMask overlapping =
      children.mask.get_backend().get_object_ops().select_seeded_objects(children, parents.mask);
  ParentLink link{std::string(step_result.input_layer_name), find_parent_indices(children, parents)};
  step_result.mask = crop_objects(add_parent_link(step_result.mask, std::move(link)), overlapping);
}

}  // namespace limen
