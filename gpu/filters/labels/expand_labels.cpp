#include "gpu/filters/labels/expand_labels.hpp"

#include "gpu/analysis/relabel.hpp"

namespace limen {

void ExpandLabels::apply_step(StepResult& step_result) const {
  const double max_distance = convert_to_pixel_widths(distance, step_result.get_scale(), "expand-labels: distance");
  step_result.mask = expand_objects(step_result.mask, step_result.gray.get_valid_mask(), max_distance,
                                    get_pixel_aspect(step_result.pixel_size));
}

}  // namespace limen
