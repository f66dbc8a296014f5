#include "app/ui/panels/level_editor.hpp"

#include <format>

#include "app/model/document/step_list.hpp"
#include "app/model/editing/threshold_level.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/panels/field_editor.hpp"
#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {
namespace {

/// Draws `label`, and returns the rest of its row.
Rect draw_choice_label(Ui& ui, Column& column, std::string_view label) {
  Rect row = allocate_field_row(ui, column);
  const Rect box = row.cut_right_strip(ui.scale_px(160));
  draw_text(ui, row, label, label_style);
  return box;
}

SliderScale make_level_scale(const StepResult& result) {
  const Histogram& histogram = result.stack_histogram ? *result.stack_histogram : result.gray.get_histogram();
  const ValueRange range{float(histogram.get_min_value()), float(histogram.get_max_value()), histogram.is_integer};
  const Field level{.param = {"level", -unbounded, unbounded, "", Scale::intensity}, .value = {}};
  return {level, {.value_range = range, .value_offset = result.value_offset}};
}

/// How a selected value compares with the level.
std::string_view get_comparison(bool is_manual, bool is_dark) { return is_dark ? "≤" : is_manual ? "≥" : ">"; }

void draw_manual_side(Ui& ui, Column& column, const Preview& preview, Step& threshold) {
  const std::string help = "Whether the objects are brighter or darker than the threshold";
  const std::array segments{Segment{foreground_names[0], help}, Segment{foreground_names[1], help}};
  const auto side = size_t(*get_step_foreground(threshold));
  const auto chosen =
      draw_segmented_control(ui, "threshold.foreground", draw_choice_label(ui, column, "Foreground"), segments, side);
  if (chosen && chosen != side) swap_manual_side(threshold, preview.final_result.gray.get_histogram().is_integer);
}

}  // namespace

std::vector<std::string_view> LevelEditor::edit_level(Ui& ui, Column& column, const EditorContext& editor,
                                                      Step& threshold) {
  const auto update_level_key = [&] {
    if (is_manual_threshold(threshold) && (!ImGui::IsAnyMouseDown() || level_key_.empty()))
      level_key_ = get_level_key(threshold);
    if (!is_manual_threshold(threshold)) level_key_ = {};
  };
  update_level_key();
  if (find_role_field(threshold, Role::method)) {
    last_method_ = threshold;
    set_role_value(last_method_, Role::level_offset, 0);
  }
  draw_level(ui, column, editor, threshold);
  if (is_manual_threshold(threshold) || find_role_field(threshold, Role::method))
    draw_method_list(ui, column, editor, threshold);
  if (is_manual_threshold(threshold)) {
    // The side of a range of two bounds has no opposite.
    const BoundPair bounds = get_bound_pairs(threshold).front();
    if (!bounds.low.value || !bounds.high.value) draw_manual_side(ui, column, *editor.get_layer_preview(), threshold);
    update_level_key();
    return {level_key_};
  }
  std::vector<std::string_view> hidden_keys;
  for (const Field& field : get_step_fields(threshold)) {
    if (field.param.role == Role::method || (field.param.role == Role::level_offset && field.value == 0))
      hidden_keys.push_back(field.param.key);
  }
  return hidden_keys;
}

void LevelEditor::draw_level(Ui& ui, Column& column, const EditorContext& editor, Step& threshold) {
  const Preview& preview = *editor.get_layer_preview();
  const bool is_manual = is_manual_threshold(threshold);
  ThresholdLevel level = get_threshold_level(threshold, level_key_, preview);
  const Step& method = is_manual ? last_method_ : threshold;
  if (is_manual) {
    const QueryResult<double> query = editor.queries.request_method_level(convert_to_method(threshold, last_method_));
    if (query && query.is_current) level.method_level = *query.result;
  }
  const std::string method_text =
      !level.method_level ? ""
                          : std::format("{} finds {}", get_method_title(method), format_value(*level.method_level));
  const std::optional<ThresholdBounds>& bounds = preview.final_result.threshold_bounds;
  const bool is_dark =
      is_manual ? find_field_by_key(threshold, level_key_)->param.role == Role::upper_bound : bounds && !bounds->low;
  const std::string bound_id = std::format("{}.{}", get_step_info(threshold).id, level_key_);
  const SliderScale scale = make_level_scale(preview.final_result);
  const ImU32 colour = get_selected_layer_colour(editor.document.layers, editor.preferences, &preview);

  Rect row = allocate_field_row(ui, column);
  const Rect value_box = row.cut_right_strip(ui.scale_px(84));
  const std::string text = level.value ? format_value(*level.value) : "none";
  const std::optional<std::string> typed =
      draw_value_box(ui, "level.value", value_box, text, FocusTarget::Kind::primary_text);
  int step_count = take_step_count(ui, /*always_takes_wheel=*/true);
  const std::string help = std::format("Values {} this level are selected.\n", get_comparison(is_manual, is_dark));
  add_tooltip(ui, help + "Type a number to fix the threshold there. Up, Down and the wheel step it.");
  draw_inline_text(ui, row, "Threshold");
  draw_text(ui, row.make_inset(ui.scale_px(metrics::gap), 0), get_comparison(is_manual, is_dark),
            {palette::muted, Font::body, Align::right});

  const Rect track = column.allocate_row(24);
  const auto convert_to_position = [&](double value) { return scale.convert_to_position(value); };
  const std::optional<double> dragged =
      draw_slider(ui, "level.slider", track,
                  {level.value.transform(convert_to_position), is_dark || !level.value ? 0.0 : 1.0,
                   level.method_level.transform(convert_to_position), colour});
  const bool is_held = ImGui::IsItemActive();
  step_count += take_step_count(ui, /*always_takes_wheel=*/true);
  add_tooltip(
      ui,
      help + "The wheel steps it, and after a click Left and Right do. Hold Shift for ten steps, or to drag finely.");
  if (is_manual) ui.widget_rects.insert({{bound_id + ".value", value_box}, {bound_id + ".slider", track}});

  const Rect captions = column.allocate_row(18);
  draw_text(ui, captions, format_value(scale.convert_to_value(0)), {palette::faint, Font::small});
  draw_text(ui, captions, format_value(scale.convert_to_value(1)), {palette::faint, Font::small, Align::right});
  draw_text_if_it_fits(ui, captions.make_inset(ui.scale_px(48), 0), method_text,
                       {palette::muted, Font::small, Align::centre});
  column.add_spacing(4);

  try {
    if (typed) {
      type_threshold_level(threshold, *typed, preview);
      editor.notices.clear_input_error();
    } else if (dragged || step_count != 0) {
      const double target = dragged ? scale.convert_to_value(*dragged)
                                    : scale.add_steps(level.value.value_or(scale.convert_to_value(0)), step_count);
      drag_threshold_level(threshold, level_key_, target, preview);
    }
  } catch (const RecipeError& error) {
    editor.notices.set_input_error(error.what());
  }
  drag_.reset();
  if (!is_held) return;
  if (is_manual) drag_ = {scale, level_key_, 0};
  if (const auto offset = find_role_field(threshold, Role::level_offset); offset && level.method_level)
    drag_ = {scale, offset->param.key, *level.method_level};
}

void LevelEditor::continue_drag(Ui& ui, Column& column, Step& threshold) {
  if (!drag_) return;
  draw_text(ui, allocate_field_row(ui, column), "Threshold", label_style);
  const std::optional<double> dragged =
      draw_slider(ui, "level.slider", column.allocate_row(24), {{}, 0, {}, palette::accent});
  if (dragged) drag_field(threshold, drag_->key, drag_->scale.convert_to_value(*dragged) - drag_->origin);
  if (!ImGui::IsItemActive()) drag_.reset();
}

void LevelEditor::draw_method_list(Ui& ui, Column& column, const EditorContext& editor, Step& threshold) {
  const bool is_manual = is_manual_threshold(threshold);
  const std::string id = std::format("{}.method", get_step_info(threshold).id);
  const Step base = is_manual ? convert_to_method(threshold, last_method_) : threshold;
  const Field field = *find_role_field(base, Role::method);
  std::vector<MenuItem> items{
      {.label = "Manual", .help = "Keeps the threshold at a fixed level", .is_selected = is_manual}};
  for (size_t i = 0; i < field.param.choices.size(); ++i) {
    items.push_back({.label = format_method_name(field.param.choices[i]),
                     .is_selected = !is_manual && field.value == double(i),
                     .key = std::string(field.param.choices[i])});
  }
  const std::optional<size_t> chosen =
      draw_dropdown(ui, id, draw_choice_label(ui, column, "Method"), is_manual ? "Manual" : get_method_title(threshold),
                    items, "How the level is chosen.\nA method follows the image; dragging adds an offset to it.");
  if (chosen == 0) {
    threshold = convert_to_manual(threshold, *editor.get_layer_preview());
  } else if (chosen) {
    threshold = base;
    set_role_value(threshold, Role::method, double(*chosen - 1));
    set_role_value(threshold, Role::level_offset, 0);
  }
}

}  // namespace limen::gui
