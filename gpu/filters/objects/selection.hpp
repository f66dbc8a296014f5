#pragma once

#include "gpu/core/measure.hpp"
#include "gpu/filters/family.hpp"

namespace limen {

inline constexpr std::array<std::string_view, 2> connectivity_names{"4", "8"};

struct SetConnectivity : FilterBase<SetConnectivity, Family::objects> {
  static constexpr StepInfo info{"objects", "Connectivity", "Says whether pixels that touch at a corner are one object",
                                 "Holds for the result and for all later steps. Without it objects are 8-connected. "
                                 "Labelled objects are split into their connected parts, and never joined.",
                                 "connected components"};

  Connectivity connectivity = Connectivity::eight;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.connectivity, Param::make_choice("connectivity", connectivity_names, "8 joins corners, 4 only edges"));
  }

  void apply_step(StepResult& step_result) const {
    step_result.mask = step_result.mask.is_labelled() ? split_into_parts(step_result.mask, connectivity)
                                                      : Mask(step_result.mask.get_bits(), connectivity);
  }
};

/// Inclusive bounds on one measure of the objects.
struct ObjectLimits {
  Measure measure = Measure::area;
  std::optional<Quantity> min;
  std::optional<Quantity> max;
  /// 1-based. If unset, intensities are measured on the thresholded channel.
  std::optional<int> channel;

  /// Throws a RecipeError that names `step` if a unit is incompatible with `measure`, or if `min` > `max`.
  void check_limits(std::string_view step) const;
  /// The measure of each object, in the units of the object table.
  Array<double> measure_values(const StepResult& step_result) const;
  BitMask select_objects(const StepResult& step_result, std::string_view step) const;
};

template <class Derived>
struct ObjectRange : MaskFilter<Derived, Family::objects>, ObjectLimits {
  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.measure,
          Param::make_choice("measure", measure_names, "A column of the object table").copy_with_role(Role::measure));
    field(self.min, Param{"min", -unbounded, unbounded,
                          "The lowest value; a size has its unit, as in 30um2, 200nm or 50px", Scale::measure, "none"}
                        .copy_with_role(Role::lower_bound));
    field(self.max, Param{"max", -unbounded, unbounded, "The highest value, written like min", Scale::measure, "none"}
                        .copy_with_role(Role::upper_bound));
    field(self.channel, Param{"channel", 1, 1000, "The original channel, for intensities; auto is the thresholded one",
                              Scale::channel});
  }

  void check_parameters() const { check_limits(Derived::info.id); }
  void apply_step(StepResult& step_result) const {
    MaskFilter<Derived, Family::objects>::apply_step(step_result);
    Derived resolved = this->get_derived();
    resolved.channel = step_result.find_channel_number();
    record_resolved_values(step_result, resolved);
  }
  BitMask select_matching_objects(const StepResult& step_result) const {
    return select_objects(step_result, Derived::info.id);
  }
};

struct KeepObjects : ObjectRange<KeepObjects> {
  static constexpr StepInfo info{"keep",
                                 "Keep objects",
                                 "Keeps the objects of a certain size, shape or brightness",
                                 "Keeps those with min ≤ measure ≤ max.",
                                 "analyze particles, analyse particles, size filter, FilterObjects",
                                 Rejection::outside_bounds};

  BitMask apply_filter(const StepResult& step_result) const { return select_matching_objects(step_result); }
};

struct DropObjects : ObjectRange<DropObjects> {
  static constexpr StepInfo info{"drop",
                                 "Drop objects",
                                 "Drops the objects of a certain size, shape or brightness",
                                 "Drops those with min ≤ measure ≤ max; none if neither bound is given.",
                                 "exclude particles",
                                 Rejection::within_bounds};

  BitMask apply_filter(const StepResult& step_result) const;
};

}  // namespace limen
