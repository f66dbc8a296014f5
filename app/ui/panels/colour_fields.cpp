#include "app/ui/panels/colour_fields.hpp"

#include <algorithm>
#include <format>

#include "app/ui/panels/field_editor.hpp"
#include "app/ui/toolkit/widgets.hpp"
#include "gpu/analysis/stains.hpp"
#include "gpu/core/error.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

void draw_colour_swatch(const Ui& ui, const Rect& box, std::string_view text) {
  const std::optional<RgbVector> colour = parse_rgb_vector(text);
  if (!colour) return;
  const auto get_component = [&](size_t channel) { return float((*colour)[channel] / max_colour_component); };
  fill_rounded_rect(ui, box, ImGui::ColorConvertFloat4ToU32({get_component(0), get_component(1), get_component(2), 1}));
}

void edit_colour_field(Ui& ui, Column& column, const EditorContext& editor, Step& step, const Field& field) {
  const std::string_view key = field.param.key;
  const std::string id = std::format("{}.{}", get_step_info(step).id, key);
  const std::string text = field.format_value();
  Rect row = allocate_field_row(ui, column);
  const Rect label_box = row.cut_left_strip(row.get_width() - ui.scale_px(160));
  std::string_view label = key;
  if (label.ends_with("_colour")) label.remove_suffix(label.size() - label.rfind('_'));
  add_tooltip(ui, label_box, field.param.help);
  draw_text(ui, label_box, format_key_label(label), label_style);

  const bool is_picking = editor.state.tool == Tool::pipette && editor.state.pipette_key == key;
  if (draw_button(ui, id + ".pick", row.cut_right_strip(row.get_height()),
                  {.icon = Icon::pipette, .help = "Pick this colour from the image", .is_checked = is_picking})) {
    editor.state.tool = is_picking ? Tool::pan : Tool::pipette;
    editor.state.pipette_key = key;
    editor.state.shows_gallery = false;
  }
  row.cut_right_strip(ui.scale_px(4));
  draw_colour_swatch(ui, row.cut_left_strip(ui.scale_px(18)).make_centred_row(ui.scale_px(18)), text);
  row.cut_left_strip(ui.scale_px(6));
  const std::optional<std::string> typed = draw_value_box(ui, id + ".value", row, text);
  if (ImGui::IsItemHovered()) add_tooltip(ui, std::format("{}.\nClear the box to reset it.", field.param.help));
  if (!typed) return;
  set_parameter_text(
      step, key, typed->empty() ? find_field_by_key(make_step(get_step_info(step).id), key)->format_value() : *typed);
}

}  // namespace

std::vector<std::string_view> get_colour_keys(const Step& step) {
  std::vector<std::string_view> keys;
  for (const Field& field : get_step_fields(step)) {
    if (field.param.role == Role::colour) keys.push_back(field.param.key);
  }
  return keys;
}

void edit_colour_fields(Ui& ui, Column& column, const EditorContext& editor, Step& step) try {
  const std::vector<std::string_view> keys = get_colour_keys(step);
  if (keys.empty()) return;
  draw_text(ui, column.allocate_row(24), "Colours on this slide (R,G,B)", caption_style);
  for (const std::string_view key : keys) edit_colour_field(ui, column, editor, step, *find_field_by_key(step, key));
} catch (const RecipeError& error) {
  editor.notices.set_input_error(error.what());
}

void update_pipette_key(const EditorContext& editor) {
  std::vector<std::string_view> keys;
  for (const Step& step : editor.document.get_steps().get_enabled_steps()) keys.append_range(get_colour_keys(step));
  if (editor.state.tool == Tool::pipette && std::ranges::contains(keys, editor.state.pipette_key)) return;
  editor.state.pipette_key = keys.empty() ? std::string_view() : keys.front();
}

}  // namespace limen::gui
