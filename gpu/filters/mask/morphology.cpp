#include "gpu/filters/mask/morphology.hpp"

#include "gpu/ops/operators.hpp"

namespace limen {

BitMask apply_morphology_sequence(const StepResult& step_result, Shape shape, int radius,
                                  std::span<const MorphOp> directions) {
  BitMask mask = apply_morphology(step_result.mask.get_bits(), step_result.gray.get_valid_mask(), shape, radius,
                                  directions.front());
  if (step_result.mask.is_labelled() && directions.front() == MorphOp::erode) {
    const auto dilate_objects = [&](const BitMask& objects) {
      return apply_morphology(objects, {}, shape, radius, MorphOp::dilate);
    };
    mask = mask - find_shared_pixels(step_result.mask.get_label_map(), dilate_objects);
  }
  for (const MorphOp direction : directions.subspan(1))
    mask = apply_morphology(mask, step_result.gray.get_valid_mask(), shape, radius, direction);
  return mask;
}

}  // namespace limen
