#include "app/model/editing/threshold_level.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/model/document/step_list.hpp"
#include "app/model/editing/handles.hpp"
#include "gpu/recipe/levels.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

std::optional<ThresholdHandle> find_offset_handle(const Step& threshold, const Preview& preview) {
  if (!find_role_field(threshold, Role::level_offset)) return {};
  const std::vector<ThresholdHandle> handles = get_threshold_handles(threshold, preview);
  return handles.empty() ? std::nullopt : std::optional(handles.front());
}

}  // namespace

bool has_level(const Step& step) {
  return get_step_family(step) == Family::global && (get_bound_pairs(step).empty() || is_manual_threshold(step));
}

bool is_manual_threshold(const Step& step) {
  // Bounds together with a foreground are two levels for one side.
  return get_step_family(step) == Family::global && !get_bound_pairs(step).empty() &&
         !find_role_field(step, Role::foreground);
}

std::string_view get_level_key(const Step& manual_threshold) {
  const auto [low, high] = get_bound_pairs(manual_threshold).front();
  return (high.value && !low.value ? high : low).param.key;
}

ThresholdLevel get_threshold_level(const Step& threshold, std::string_view level_key, const Preview& preview) {
  if (is_manual_threshold(threshold)) return {find_field_by_key(threshold, level_key)->value, {}};
  const StepResult& result = preview.final_result;
  const std::optional<ThresholdHandle> handle = find_offset_handle(threshold, preview);
  if (!handle) return {result.get_threshold(), result.get_threshold()};
  return {handle->level + result.value_offset, handle->base_level + result.value_offset};
}

void drag_threshold_level(Step& threshold, std::string_view level_key, double level, const Preview& preview) {
  if (const std::optional<ThresholdHandle> handle = find_offset_handle(threshold, preview))
    return drag_field(threshold, handle->key, level - preview.final_result.value_offset - handle->base_level);
  if (!is_manual_threshold(threshold)) {
    threshold = convert_to_manual(threshold, preview);
    level_key = get_level_key(threshold);
  }
  drag_field(threshold, level_key, level);
}

void type_threshold_level(Step& threshold, std::string_view text, const Preview& preview) {
  Step manual = convert_to_manual(threshold, preview);
  const Param param = find_field_by_key(manual, get_level_key(manual))->param;
  set_parameter_text(manual, param.key, text.empty() ? param.unset_keyword : text);
  threshold = manual;
}

Step convert_to_manual(const Step& threshold, const Preview& preview) {
  if (is_manual_threshold(threshold)) return threshold;
  const StepResult& result = preview.final_result;
  if (const std::optional<Step> manual = make_manual_threshold(result)) return *manual;
  // The method found no level, so the bound starts at the end of the range that selects least.
  const bool is_dark = get_step_foreground(threshold) == Foreground::dark;
  const Histogram& histogram = result.gray.get_histogram();
  Step manual = make_step("threshold");
  set_role_value(manual, is_dark ? Role::upper_bound : Role::lower_bound,
                 (is_dark ? histogram.get_min_value() : histogram.get_max_value()) + result.value_offset);
  return manual;
}

Step convert_to_method(const Step& manual_threshold, const Step& method) {
  return select_step_foreground(method, *get_step_foreground(manual_threshold)).value_or(method);
}

void swap_manual_side(Step& manual_threshold, bool is_integer) {
  const auto [low, high] = get_bound_pairs(manual_threshold).front();
  // Both bounds are inclusive, so the complement starts at the next value.
  const auto move_bound = [&](std::optional<double> bound, float direction) {
    return bound.transform([&](double value) {
      if (is_integer) return direction < 0 ? std::ceil(value) - 1 : std::floor(value) + 1;
      return double(std::nextafter(float(value), direction * std::numeric_limits<float>::max()));
    });
  };
  set_parameter_value(manual_threshold, low.param.key, move_bound(high.value, 1));
  set_parameter_value(manual_threshold, high.param.key, move_bound(low.value, -1));
}

}  // namespace limen::gui
