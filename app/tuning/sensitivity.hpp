#pragma once

#include <optional>

#include "app/tuning/result_warning.hpp"
#include "app/tuning/variation_runner.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen {

/// The change in the final mask statistics when the threshold is perturbed in both directions.
struct Sensitivity {
  Perturbation perturbation;
  /// The minimum and maximum of each statistic over the unperturbed and the two perturbed thresholds.
  MaskStatistics minimum;
  MaskStatistics maximum;
  /// The pixels that either perturbation adds to the mask, and those that either removes.
  BitMask added_pixels;
  BitMask removed_pixels;
  /// Set if the result may be wrong despite a low sensitivity.
  std::optional<ResultWarning> warning = {};
};

/// Requires that all steps of the recipe have run. Empty if there is no level to perturb.
std::optional<Sensitivity> compute_sensitivity(VariationRunner& runner,
                                               const std::optional<Perturbation>& requested = {});

}  // namespace limen
