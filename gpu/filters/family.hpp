#pragma once

#include <array>
#include <optional>

#include "gpu/analysis/relabel.hpp"
#include "gpu/analysis/step_result.hpp"
#include "gpu/core/type_list.hpp"
#include "gpu/filters/param.hpp"

namespace limen {

/// In the order in which a layer may use them. Global, local and colour are thresholds; `labels` takes existing
/// objects. Steps of `table` change no object, and only add numbers.
enum class Family { geometry, region, channel, prepare, global, local, colour, labels, mask, objects, manual, table };

constexpr bool is_threshold(Family family) { return family >= Family::global && family <= Family::colour; }
/// A layer has at most one such step.
constexpr bool creates_mask(Family family) { return is_threshold(family) || family == Family::labels; }

inline constexpr std::array<std::string_view, 2> foreground_names{"bright", "dark"};
inline constexpr Param foreground_param =
    Param::make_choice("foreground", foreground_names, "Bright selects values above the threshold, dark the rest")
        .copy_with_role(Role::foreground);

/// The `foreground` parameter of steps that treat objects and background asymmetrically.
inline constexpr Param polarity_param =
    Param::make_choice("foreground", foreground_names,
                       "Whether the objects are brighter or darker than their background")
        .copy_with_role(Role::foreground);

/// The root of the CRTP bases. A filter is a struct with `info`, `describe_parameters` and its family's hook;
/// the family's base turns the hook into `apply_step(StepResult&)`.
template <class Derived, Family Kind>
struct FilterBase {
  static constexpr Family family = Kind;

  /// Calls `field(member, Param)` for each parameter.
  static constexpr void describe_parameters(auto& /*self*/, auto&& /*field*/) {}
  /// Throws RecipeError for an invalid combination of individually valid values.
  void check_parameters() const {}

  /// For thresholds: the side that the parameters select; std::nullopt if it depends on the image.
  std::optional<Foreground> get_foreground() const {
    if constexpr (requires { get_derived().foreground; }) {
      return get_derived().foreground;
    } else {
      return {};
    }
  }
  /// For thresholds: sets the parameters to select `side`. False if the filter cannot do so without a user's values.
  bool set_foreground(Foreground side) {
    if constexpr (requires { get_derived().foreground; }) static_cast<Derived&>(*this).foreground = side;
    return true;
  }
  /// What an automatic foreground is unless the image contradicts it.
  static constexpr Foreground default_foreground = Foreground::bright;

 protected:
  constexpr const Derived& get_derived() const { return static_cast<const Derived&>(*this); }
};

/// Records the value of each automatic parameter of `resolved`, a copy of the running step in which they are set.
template <class Filter>
void record_resolved_values(StepResult& step_result, const Filter& resolved) {
  Filter::describe_parameters(resolved, [&](const auto& member, const Param& param) {
    if constexpr (requires { double(*member); }) {
      if (member && param.unset_keyword == automatic_keyword)
        step_result.resolved_values.push_back({param.key, double(*member)});
    }
  });
}

/// Applies `filter` to `step_result.gray`, and multiplies the value offset by `offset_factor`.
void apply_gray_filter(StepResult& step_result, std::function<AnyImage(const GrayImage&)> filter, int offset_factor);

/// CRTP hook: `AnyImage apply_filter(const GrayImage&) const`.
template <class Derived>
struct GrayFilter : FilterBase<Derived, Family::prepare> {
  /// The change of the output per unit added to the input: 1, -1 or 0.
  static constexpr int offset_factor = 0;

  void apply_step(StepResult& step_result) const {
    apply_gray_filter(
        step_result, [step = this->get_derived()](const GrayImage& gray) { return step.apply_filter(gray); },
        Derived::offset_factor);
  }
};

/// Hook: `BitMask apply_filter(const StepResult&) const`, which must leave invalid pixels clear. See
/// replace_foreground().
template <class Derived, Family Kind = Family::mask>
struct MaskFilter : FilterBase<Derived, Kind> {
  void apply_step(StepResult& step_result) const {
    step_result.mask = replace_foreground(step_result.mask, this->get_derived().apply_filter(step_result));
  }
};

/// Throws RecipeError if both bounds are set and `low` > `high`.
void check_bounds(std::string_view step, std::string_view low_key, std::optional<double> low, std::string_view high_key,
                  std::optional<double> high);

/// Sets `step_result.mask` to the valid pixels of `selected`.
void set_mask(StepResult& step_result, const BitMask& selected);
/// Sets an empty mask and an explanatory note, for an image that is constant or has no valid pixel.
void set_empty_mask(StepResult& step_result);
/// Appends an automatically chosen polarity to `step_result.estimates`.
void record_foreground(StepResult& step_result, Foreground foreground);
void set_note_if_empty(StepResult& step_result, std::string_view reason);
/// Sets `step_result.mask`, and clears the note of an empty mask if that has gained pixels.
void replace_mask(StepResult& step_result, Mask mask);

}  // namespace limen
