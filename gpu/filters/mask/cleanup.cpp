#include "gpu/filters/mask/cleanup.hpp"

#include <cmath>

#include "gpu/analysis/measurements.hpp"
#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

BitMask make_border_mask(const BitMask& size_reference) {
  const Size size = size_reference.get_size();
  return ~size_reference.get_backend().get_pixel_ops().rasterise_outline(
      size, Box{1, 1, max_value(size.width - 2.0, 0), size.height - 2.0});
}

void InvertMask::apply_step(StepResult& step_result) const {
  step_result.mask = Mask(restrict_mask(~step_result.mask.get_bits(), step_result.gray.get_valid_mask()),
                          step_result.mask.get_connectivity());
}

BitMask FillHoles::apply_filter(const StepResult& step_result) const {
  const BitMask& mask = step_result.mask.get_bits();
  ObjectOps& ops = mask.get_backend().get_object_ops();
  const auto background_connectivity =
      step_result.mask.get_connectivity() == Connectivity::eight ? Connectivity::four : Connectivity::eight;
  if (!max_area && !max_ratio && !step_result.mask.is_labelled()) {
    return restrict_mask(~ops.reconstruct_from_seeds(~mask, background_connectivity, make_border_mask(mask)),
                         step_result.gray.get_valid_mask());
  }
  const LabelMap background = ops.label_objects(~mask, background_connectivity);
  BitMask unfilled = ops.select_seeded_objects(background, make_border_mask(mask));
  if (step_result.mask.is_labelled()) {
    unfilled =
        unfilled | find_shared_pixels(step_result.mask.get_label_map(), [&](const BitMask& objects) {
          return ops.select_seeded_objects(background, apply_morphology(objects, {}, Shape::disk, 1, MorphOp::dilate));
        });
  }
  if (max_area)
    unfilled =
        unfilled |
        select_by_min_area(
            background, std::floor(convert_to_pixels(*max_area, step_result.get_scale(), "fill-holes: max_area")) + 1);
  if (max_ratio)
    unfilled =
        unfilled | select_by_min_area(
                       background, std::floor(*max_ratio * compute_typical_area(step_result.mask.get_label_map())) + 1);
  return restrict_mask(~unfilled, step_result.gray.get_valid_mask());
}

BitMask RemoveSmall::apply_filter(const StepResult& step_result) const {
  return select_by_min_area(step_result.mask.get_label_map(),
                            convert_to_pixels(min_area, step_result.get_scale(), "remove-small: min_area"));
}

BitMask ClearBorder::apply_filter(const StepResult& step_result) const {
  const BitMask& mask = step_result.mask.get_bits();
  BitMask edge = make_border_mask(mask);
  ObjectOps& ops = mask.get_backend().get_object_ops();
  BitMask exterior = step_result.region.make_mask() ? ~step_result.region.make_mask() : BitMask();
  if (const BitMask& valid = step_result.unfiltered.get_valid_mask()) {
    const BitMask margin = ops.reconstruct_from_seeds(~valid, Connectivity::eight, edge);
    exterior = unite_masks(exterior, margin);
  }
  if (exterior) edge = edge | apply_morphology(exterior, {}, Shape::square, 1, MorphOp::dilate);
  return mask - ops.select_seeded_objects(step_result.mask.get_label_map(), edge);
}

}  // namespace limen
