#include "gpu/filters/mask/watershed.hpp"

#include "gpu/ops/masked_filters.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen {
namespace {

/// `step_result.mask` with small gaps of invalid pixels inside objects filled, so that they are not treated as
/// background.
BitMask fill_invalid_gaps(const StepResult& step_result) {
  const BitMask& mask = step_result.mask.get_bits();
  if (!step_result.gray.get_valid_mask()) return mask;
  const BitMask closed = apply_morphology(apply_morphology(mask, {}, Shape::square, 2, MorphOp::dilate), {},
                                          Shape::square, 2, MorphOp::erode);
  return mask | (closed - step_result.gray.get_valid_mask());
}

BitMask dilate_by_one_pixel(const BitMask& mask) {
  return apply_morphology(mask, {}, Shape::square, 1, MorphOp::dilate);
}

}  // namespace

void split_by_watershed(StepResult& step_result, const std::function<Image<float>(const Image<float>&)>& make_relief,
                        float depth) {
  Backend& backend = step_result.mask.get_bits().get_backend();
  const auto find_lines = [&](const BitMask& objects) {
    const Image<float> distances =
        backend.get_window_ops().compute_distance_transform(objects, get_pixel_aspect(step_result.pixel_size));
    return backend.get_object_ops().compute_watershed_lines(objects, make_relief(distances), depth);
  };
  if (!step_result.mask.is_labelled()) {
    step_result.mask = Mask(step_result.mask.get_bits() - find_lines(fill_invalid_gaps(step_result)),
                            step_result.mask.get_connectivity());
    return;
  }
  // The borders between objects count as background. A line that ends at one is extended across it.
  const BitMask borders = find_shared_pixels(step_result.mask.get_label_map(), dilate_by_one_pixel);
  const BitMask lines = find_lines(fill_invalid_gaps(step_result) - borders);
  const BitMask kept = ~(lines | (dilate_by_one_pixel(lines) & borders));
  step_result.mask = split_into_parts(crop_objects(step_result.mask, kept), step_result.mask.get_connectivity());
}

void Watershed::apply_step(StepResult& step_result) const { split_by_watershed(step_result, std::identity{}, depth); }

}  // namespace limen
