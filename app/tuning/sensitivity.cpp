#include "app/tuning/sensitivity.hpp"

#include <algorithm>

#include "gpu/ops/operators.hpp"

namespace limen {

std::optional<Sensitivity> compute_sensitivity(VariationRunner& runner, const std::optional<Perturbation>& requested) {
  const StepResult& result = runner.get_baseline_result();
  const Step* threshold = find_threshold_step(runner.get_recipe());
  std::optional<Perturbation> perturbation =
      threshold ? choose_perturbation(*threshold, result, requested) : std::nullopt;
  if (!perturbation) return {};
  // If `requested` names no parameter, its margin applies to the default parameter.
  if (requested && requested->parameter.empty()) perturbation->margin = requested->margin;

  const MaskStatistics baseline = compute_mask_statistics(result);
  Sensitivity sensitivity{*perturbation, baseline, baseline, {}, {}};
  BitMask mask_union = result.mask.get_bits();
  BitMask mask_intersection = mask_union;
  for (const int direction : {-1, 1}) {
    const StepResult perturbed = runner.run_with_step(perturb_threshold(*threshold, result, *perturbation, direction));
    const MaskStatistics statistics = compute_mask_statistics(perturbed);
    sensitivity.minimum = {std::min(sensitivity.minimum.object_count, statistics.object_count),
                           std::min(sensitivity.minimum.area_fraction, statistics.area_fraction)};
    sensitivity.maximum = {std::max(sensitivity.maximum.object_count, statistics.object_count),
                           std::max(sensitivity.maximum.area_fraction, statistics.area_fraction)};
    mask_union = mask_union | perturbed.mask.get_bits();
    mask_intersection = mask_intersection & perturbed.mask.get_bits();
  }
  sensitivity.added_pixels = mask_union - result.mask.get_bits();
  sensitivity.removed_pixels = result.mask.get_bits() - mask_intersection;
  if (const auto warning = find_result_warning(result); is_warning_applicable(warning, baseline.area_fraction))
    sensitivity.warning = warning;
  runner.run_checkpoint();
  return sensitivity;
}

}  // namespace limen
