#include "app/model/editing/handles.hpp"

#include <algorithm>

#include "app/model/document/step_list.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen::gui {
namespace {

/// Returns the level that the method computed in `preview`, without the offset.
std::optional<double> find_method_level(const Step& threshold, const Preview& preview) {
  const auto previewed_step =
      std::ranges::find_if(preview.get_steps(), [&](const Step& step) { return has_same_filter(step, threshold); });
  if (previewed_step == preview.get_steps().end() || !preview.final_result.threshold_bounds) return {};
  return preview.final_result.threshold_bounds->threshold -
         find_role_field(*previewed_step, Role::level_offset)->value.value_or(0);
}

}  // namespace

std::vector<ThresholdHandle> get_threshold_handles(const Step& threshold, const Preview& preview) {
  if (get_step_family(threshold) != Family::global) return {};
  const Histogram& histogram = preview.final_result.gray.get_histogram();
  std::vector<ThresholdHandle> handles;
  for (const Field& field : get_step_fields(threshold)) {
    const std::string_view key = field.param.key;
    if (field.param.scale == Scale::intensity) {
      const ThresholdBounds bounds = preview.final_result.threshold_bounds.value_or(ThresholdBounds{});
      const double effective_level = field.param.role == Role::upper_bound
                                         ? bounds.high.value_or(histogram.get_max_value())
                                         : bounds.low.value_or(histogram.get_min_value());
      const double base_level = -preview.final_result.value_offset;
      handles.push_back({key, field.value ? *field.value + base_level : effective_level, base_level, !field.value});
    } else if (field.param.role == Role::level_offset) {
      if (const std::optional<double> base_level = find_method_level(threshold, preview)) {
        handles.push_back({key, *base_level + field.value.value_or(0), *base_level});
      }
    }
  }
  return handles;
}

void drag_handle(Step& threshold, const ThresholdHandle& handle, double level, const Preview& preview) {
  const Histogram& histogram = preview.final_result.gray.get_histogram();
  const Field field = *find_field_by_key(threshold, handle.key);
  const bool is_out_of_range =
      field.param.role == Role::upper_bound ? level > histogram.get_max_value() : level < histogram.get_min_value();
  if (field.is_optional && is_out_of_range) return set_parameter_value(threshold, handle.key, std::nullopt);

  const SliderContext slider_context{
      {float(histogram.get_min_value()), float(histogram.get_max_value()), histogram.is_integer}};
  const double value = std::clamp(level, histogram.get_min_value(), histogram.get_max_value()) - handle.base_level;
  drag_field(threshold, handle.key, SliderScale(field, slider_context).round_to_step(value));
}

void move_level(Step& threshold, double level, const Preview& preview) {
  for (const ThresholdHandle& handle : get_threshold_handles(threshold, preview)) {
    if (find_field_by_key(threshold, handle.key)->param.role == Role::level_offset) {
      return drag_handle(threshold, handle, level, preview);
    }
  }
  if (preview.final_result.threshold_bounds)
    threshold = make_threshold_at_level(threshold, preview.final_result, level);
}

}  // namespace limen::gui
