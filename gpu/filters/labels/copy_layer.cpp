#include "gpu/filters/labels/copy_layer.hpp"

#include <numeric>

#include "gpu/analysis/relabel.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

void adopt_region_and_channel(StepResult& step_result, const StepResult& source) {
  Region& region = step_result.region;
  region.included = restrict_mask(region.included, source.region.included);
  if (region.named.empty()) region.named = source.region.named;
  region.excluded = unite_masks(region.excluded, source.region.excluded);
  // A threshold may invalidate an entire plane without changing the region.
  if (source.gray.get_valid_pixel_count() == 0) region.excluded = ~source.gray.get_valid_mask();
  const StepResult before = step_result;
  step_result.set_source_channel(step_result.has_channel_step ? before.unfiltered : source.unfiltered);
  if (!before.apply_gray_steps) return;
  step_result.gray = before.apply_gray_steps(step_result.gray);
  step_result.apply_gray_steps = before.apply_gray_steps;
  step_result.value_offset = before.value_offset;
}

}  // namespace

void CopyLayer::apply_step(StepResult& step_result) const {
  const StepResult& source = get_input_layer(step_result);
  adopt_region_and_channel(step_result, source);
  ParentLink link{std::string(step_result.input_layer_name), std::vector<uint32_t>(source.mask.get_label_map().count)};
  std::iota(link.parent_indices.begin(), link.parent_indices.end(), 0U);
  step_result.mask = Mask(source.mask.get_label_map(), source.mask.get_connectivity(),
                          {{std::move(link)}, source.mask.get_attributes().label_values});
  if (step_result.gray.get_valid_mask())
    step_result.mask = crop_objects(step_result.mask, step_result.gray.get_valid_mask());
  step_result.is_ink = source.is_ink;
  set_note_if_empty(step_result, "the copied layer has no objects in the region");
}

}  // namespace limen
