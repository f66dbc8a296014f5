#pragma once

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/filters/family.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/ops/rule_ops.hpp"

namespace limen {

/// CRTP hooks: `bool operator()(T red, T green, T blue) const`, callable on the device because the step is the kernel's
/// functor; and `adapt_to_image`, which resolves the parameters that depend on the source image.
template <class Derived>
struct ColourRange : FilterBase<Derived, Family::colour> {
  void apply_step(StepResult& step_result) const {
    const std::array<AnyImage, 3> rgb = get_rgb_channels(step_result.source, Derived::info.id);
    Derived rule = this->get_derived();
    rule.adapt_to_image(step_result.source);
    record_resolved_values(step_result, rule);
    if (!step_result.source.channel_valid.empty()) {
      step_result.gray = GrayImage(step_result.gray.get_image(), restrict_mask(step_result.gray.get_valid_mask(),
                                                                               get_rgb_validity(step_result.source)));
    }
    set_mask(step_result, step_result.gray.get_backend().get_rule_ops().apply_point_rule(rgb, rule));
  }
};

/// Inclusive bounds on a channel, in file units. An unset bound is unbounded.
struct ChannelBounds {
  std::optional<float> low;
  std::optional<float> high;

  static constexpr Param make_param(std::string_view key, std::string_view help) {
    return {key, -unbounded, unbounded, help, Scale::intensity, "none"};
  }

  /// Must be called before contains_value().
  void fill_missing_bounds() {
    low = low.value_or(-unbounded);
    high = high.value_or(unbounded);
  }

  constexpr bool contains_value(float value) const { return ClosedInterval<float>{*low, *high}(value); }
};

}  // namespace limen
