#pragma once

#include "gpu/filters/sample/exclusion.hpp"

namespace limen {

inline constexpr std::array<std::string_view, 2> scope_names{"plane", "stack"};
inline constexpr Param scope_param =
    Param::make_choice("scope", scope_names,
                       "A threshold for each plane, or one for the whole file; auto gives each z stack one")
        .copy_with_role(Role::scope);
inline constexpr Param level_offset_param =
    Param{"offset", -unbounded, unbounded, "Added to the method's level", Scale::intensity_difference}.copy_with_role(
        Role::level_offset);

enum class OutlierPolicy { remove, keep };

/// Like apply_exclusion(), but excludes nothing if only noise would remain: the noisy area is then the object, on a
/// constant background.
void apply_exclusion_if_structured(StepResult& step_result, std::optional<Scope> scope, Exclusion exclusion);
/// The histogram from which the level is computed: of the plane or of its stack. Call it after applying the exclusion.
std::shared_ptr<const Histogram> get_level_histogram(StepResult& step_result, std::optional<Scope> scope,
                                                     Exclusion exclusion,
                                                     OutlierPolicy outlier_policy = OutlierPolicy::remove);

/// If `histogram` has one bin or the plane is pure noise, sets an empty mask and a note, and returns true.
bool set_empty_mask_if_blank(StepResult& step_result, const Histogram& histogram, Exclusion exclusion);
/// Selects the values in (`bounds.low`, `bounds.high`]. `histogram` is the one from which `bounds` was computed.
void apply_threshold_bounds(StepResult& step_result, ThresholdBounds bounds, const Histogram& histogram);

/// The parameters of a threshold that is computed from get_level_histogram().
template <class Derived>
struct HistogramThreshold : FilterBase<Derived, Family::global> {
  std::optional<Scope> scope;
  Exclusion exclusion = Exclusion::padding;
};

}  // namespace limen
