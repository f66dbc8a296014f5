#pragma once

#include <optional>
#include <string>

#include "gpu/core/rounding.hpp"
#include "gpu/recipe/step_order.hpp"

// Functions that change the level of any type of threshold.
namespace limen {

/// Returns the manual threshold that selects exactly what a global threshold selected in `result`. Empty if `result`
/// has no threshold bounds.
std::optional<Step> make_manual_threshold(const StepResult& result);

/// A step that selects what the global `threshold`, which made `result`, would select if its level were `level`.
Step make_threshold_at_level(const Step& threshold, const StepResult& result, double level);

/// The parameter of a local threshold that has the largest effect on its level.
struct PrimaryParameter {
  std::string_view key;
  double value;
  /// The useful range, and the smallest increment.
  double low;
  double high;
  double unit;

  /// Returns `threshold` with this parameter set to `requested_value`, clamped to its valid range.
  Step set_clamped_value(Step threshold, double requested_value) const;
};

/// `gray` is the threshold's input.
PrimaryParameter get_primary_parameter(const Step& threshold, const GrayImage& gray);

/// Returns a negligible, round intensity increment: 1 for integer images, otherwise a power of ten up to the bin width.
double compute_intensity_step(const Histogram& histogram);

/// A small change of a threshold parameter.
struct Perturbation {
  /// "threshold" for a global one, "bounds" for a colour range, and otherwise the key of a parameter.
  std::string parameter;
  double margin = 0;

  bool operator==(const Perturbation&) const = default;
};

/// Returns the default perturbation of `threshold`, given the recipe's last step result, or `requested` if it names the
/// same parameter. Empty if there is no level to perturb.
std::optional<Perturbation> choose_perturbation(const Step& threshold, const StepResult& result,
                                                const std::optional<Perturbation>& requested = {});

/// Returns `threshold` shifted by `factor * perturbation.margin`, clamped to its valid range.
Step perturb_threshold(const Step& threshold, const StepResult& result, const Perturbation& perturbation,
                       double factor);

}  // namespace limen
