#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/recipe/step_order.hpp"

namespace limen::gui {

struct StepEntry {
  Step filter;
  /// Stable across reordering.
  int id = 0;
  bool is_enabled = true;

  bool operator==(const StepEntry& other) const { return is_enabled == other.is_enabled && filter == other.filter; }
};

/// A recipe while it is being edited.
class StepList {
 public:
  explicit StepList(std::span<const Step> filters = {});

  std::span<StepEntry> get_entries() { return entries_; }
  std::span<const StepEntry> get_entries() const { return entries_; }
  /// Returns the enabled steps, which are the ones that run and are saved.
  Steps get_enabled_steps() const;
  /// Returns the number of enabled steps before `index`.
  size_t count_enabled_before(size_t index) const;
  /// Returns the threshold's entry, or null if it is absent or disabled.
  StepEntry* find_threshold_entry();

  /// Inserts the step at the end of its family, disables conflicting steps, and returns its id. A threshold or channel
  /// step replaces the existing one. A new threshold inherits the old one's foreground parameter, or uses `foreground`,
  /// the resolved value of `auto`. A new manual threshold starts from `manual_threshold`, the bounds currently in
  /// effect.
  int add_step(Step filter, const std::optional<Step>& manual_threshold = {},
               std::optional<Foreground> foreground = {});
  /// Like add_step(), but inherits no parameters.
  void set_step(const Step& filter);
  /// Copies the threshold and channel steps from `variation`, a variation of the enabled steps.
  void copy_threshold_and_channel(std::span<const Step> variation);
  /// Moves the geometry steps of `source` behind those of this list.
  void take_geometry_steps(StepList& source);
  /// Numbers the included regions that have no name, if there are several.
  void name_regions();
  void remove_step(size_t index);
  /// Replaces all steps except the geometry, region and channel steps, which are specific to the image. The channel
  /// step is removed only if it is disabled or conflicts with the new steps. Mask and object steps that read a layer
  /// stay too, as do corrections and table steps.
  void reset_steps(std::span<const Step> filters);
  /// Returns the 1-based number of the enabled channel step, if any.
  std::optional<int> get_channel() const;
  /// Whether a colour range step is enabled, which precludes a channel step.
  bool has_colour_range() const;
  /// Replaces any step that selects or mixes channels. Adds no step if `number` is empty or a colour range is enabled.
  void set_channel(std::optional<int> number);
  /// Whether swapping the steps at `index` and `index + 1` preserves the family order.
  bool can_swap(size_t index) const;
  void swap_with_next(size_t index);

  bool operator==(const StepList& other) const { return entries_ == other.entries_; }

 private:
  std::vector<StepEntry> entries_;
  int next_id_ = 0;
};

/// Sets parameter `key` to `value`, clamped by the other parameters: a dragged lower bound stops at the upper bound.
void drag_field(Step& filter, std::string_view key, double value);

/// Like `set_parameter_text`, but changing the measure also clears the limits, which applied to the old measure.
void set_field_text(Step& filter, std::string_view key, std::string_view text);

}  // namespace limen::gui
