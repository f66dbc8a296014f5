#include "gpu/filters/mask/debris.hpp"

#include "gpu/analysis/measurements.hpp"

namespace limen {

BitMask RemoveDebris::apply_filter(const StepResult& step_result) const {
  return select_by_min_area(step_result.mask.get_label_map(),
                            min_area_fraction * compute_typical_area(step_result.mask.get_label_map()));
}

}  // namespace limen
