#include "app/ui/toolkit/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <format>

namespace limen::gui {
namespace {

constexpr float icon_width = 20;

float measure_content_width(Ui& ui, const Button& button) {
  const int icon_count = int(button.icon != Icon::none) + int(button.opens_menu);
  return measure_text(ui, button.label).x + float(icon_count) * ui.scale_px(icon_width);
}

/// An active text box has a buffer of its own. `UserData` is the string that replaces it.
int replace_edited_text(ImGuiInputTextCallbackData* data) {
  data->DeleteChars(0, data->BufTextLen);
  data->InsertChars(0, static_cast<const std::string*>(data->UserData)->c_str());
  data->SelectAll();
  return 0;
}

/// Returns whether the text changed.
bool draw_text_input(Ui& ui, const std::string& id, const Rect& box, std::string& text, const char* hint,
                     FocusTarget::Kind focus_kind = FocusTarget::Kind::text) {
  ui.widget_rects[id] = box;
  ui.fonts.request_glyphs(text);
  ImGui::SetCursorScreenPos(box.get_min_corner());
  ImGui::SetNextItemWidth(box.get_width());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {ui.scale_px(metrics::gap), (box.get_height() - ImGui::GetFontSize()) / 2});
  const std::string label = "##" + id;
  const ImGuiID item_id = ImGui::GetID(label.c_str());
#if IMGUI_VERSION_NUM < 18800
  // Dear ImGui would keep the undo history of the previous edit and crash when applying it to different text.
  if (ImGui::GetActiveID() != item_id) {
    if (ImGuiInputTextState* const previous_state = ImGui::GetInputTextState(item_id)) previous_state->ID = 0;
  }
#endif
  if (ui.focus.has_just_moved && ui.focus.id == item_id) ImGui::SetKeyboardFocusHere();
  const bool is_stale = ui.stale_text_id == item_id;
  if (is_stale) ui.stale_text_id = 0;
  std::string replacement = text;
  const bool has_changed =
      ImGui::InputTextWithHint(label.c_str(), hint, &text,
                               ImGuiInputTextFlags_AutoSelectAll | (is_stale ? ImGuiInputTextFlags_CallbackAlways : 0),
                               replace_edited_text, &replacement);
  add_focus_target(ui, id, focus_kind);
  ImGui::PopStyleVar();
  if (ImGui::IsItemActive()) stroke_rounded_rect(ui, box, palette::accent);
  return has_changed;
}

}  // namespace

bool add_hit_area(Ui& ui, const std::string& id, const Rect& box, ImGuiButtonFlags flags) {
  ui.widget_rects[id] = box;
  ImGui::SetCursorScreenPos(box.get_min_corner());
  return ImGui::InvisibleButton(id.c_str(), {std::max(box.get_width(), 1.F), std::max(box.get_height(), 1.F)}, flags);
}

bool add_button_area(Ui& ui, const std::string& id, const Rect& box) {
  const bool is_clicked = add_hit_area(ui, id, box);
  return add_button_focus(ui, id) || is_clicked;
}

float measure_button_width(Ui& ui, const Button& button) {
  return button.label.empty() ? ui.scale_px(metrics::control)
                              : measure_content_width(ui, button) + ui.scale_px(button.opens_menu ? 16 : 22);
}

bool draw_button(Ui& ui, const std::string& id, const Rect& box, const Button& button) {
  const bool clicked = (button.enabled ? add_button_area(ui, id, box) : add_hit_area(ui, id, box)) && button.enabled;
  const bool hovered = ImGui::IsItemHovered() && button.enabled;
  add_tooltip(ui, button.help);

  const bool primary = button.variant == Button::Variant::primary && button.enabled;
  const ImU32 base_colour = button.variant == Button::Variant::flat ? palette::none : palette::control;
  fill_rounded_rect(ui, box, primary ? palette::accent : button.is_checked ? palette::accent_translucent : base_colour);
  if (hovered) fill_rounded_rect(ui, box, palette::hover);

  ImU32 colour = hovered || !button.label.empty() ? palette::text : palette::muted;
  if (button.is_checked) colour = palette::accent;
  if (primary) colour = palette::canvas;
  if (!button.enabled) colour = palette::faint;
  Rect content = box.make_centred_rect(measure_content_width(ui, button), box.get_height());
  if (button.opens_menu)
    content = Rect::make_from_corner({content.left + ui.scale_px(3), content.top}, content.get_size());
  if (button.icon != Icon::none) {
    const Rect icon = content.cut_left_strip(ui.scale_px(icon_width));
    const float icon_offset = button.label.empty() ? 0 : ui.scale_px(3);
    draw_icon(ui, {icon.left - icon_offset, icon.top, icon.right - icon_offset, icon.bottom}, button.icon, colour);
  }
  draw_inline_text(ui, content, button.label, {colour});
  if (button.opens_menu) draw_icon(ui, content, Icon::expand, colour);
  return clicked;
}

std::optional<size_t> draw_segmented_control(Ui& ui, const std::string& id, const Rect& box,
                                             std::span<const Segment> segments, size_t selected) {
  fill_rounded_rect(ui, box, palette::control);
  Rect row = box.make_inset(ui.scale_px(2), ui.scale_px(2));
  std::optional<size_t> clicked;
  for (size_t i = 0; i < segments.size(); ++i) {
    const Rect cell = row.cut_left_strip(std::round(row.get_width() / float(segments.size() - i)));
    if (add_button_area(ui, std::format("{}.{}", id, segments[i].label), cell)) clicked = i;
    const bool is_highlighted = i == selected || ImGui::IsItemHovered();
    add_tooltip(ui, segments[i].help);
    if (i == selected) fill_rect(cell, palette::raised, ui.scale_px(metrics::rounding - 2));
    draw_text(ui, cell, segments[i].label,
              {is_highlighted ? palette::text : palette::muted, Font::body, Align::centre});
    if (segments[i].is_resolved) {
      const Rect underline = Rect(cell).cut_bottom_strip(ui.scale_px(2));
      fill_rect(underline.make_centred_rect(measure_text(ui, segments[i].label).x, ui.scale_px(2)), palette::accent);
    }
  }
  return clicked;
}

std::optional<float> drag_knob(Ui& ui, std::optional<float> knob) {
  if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) return {};
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActivated()) {
    const bool on_knob = knob && std::abs(io.MousePos.x - *knob) <= ui.scale_px(metrics::gap);
    ui.grab_offset = on_knob ? io.MousePos.x - *knob : 0;
    return on_knob ? std::nullopt : std::optional(io.MousePos.x);
  }
  if (io.MouseDelta.x == 0) return {};
  if (io.KeyShift) ui.grab_offset += 0.9F * io.MouseDelta.x;
  return io.MousePos.x - ui.grab_offset;
}

KnobDrag drag_nearest_knob(Ui& ui, const std::string& id, const Rect& plot, std::span<const float> knobs) {
  if (knobs.empty()) return {};
  add_hit_area(ui, id, plot.make_inset(-ui.scale_px(metrics::gap), 0));
  const float pointer = ImGui::GetIO().MousePos.x;
  size_t nearest_index = 0;
  for (size_t i = 1; i < knobs.size(); ++i) {
    const float distance_gain = std::abs(pointer - knobs[nearest_index]) - std::abs(pointer - knobs[i]);
    if (distance_gain > 0 || (distance_gain == 0 && pointer > knobs[i])) nearest_index = i;
  }
  if (ImGui::IsItemActivated()) ui.active_knob_index = nearest_index;
  if (ImGui::IsItemActive()) nearest_index = std::min(ui.active_knob_index, knobs.size() - 1);
  const bool is_highlighted = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_highlighted) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  return {nearest_index, is_highlighted, drag_knob(ui, knobs[nearest_index])};
}

void draw_scroll_bar(Ui& ui, const std::string& id, const Rect& track, double& offset, double visible, double total) {
  const double max_offset = std::max(total - visible, 0.0);
  offset = std::clamp(offset, 0.0, max_offset);
  if (max_offset == 0) return;
  const bool is_vertical = track.get_height() > track.get_width();
  const float length = is_vertical ? track.get_height() : track.get_width();
  const float thumb_length =
      std::clamp(float(visible / total) * length, ui.scale_px(20), std::max(length - 1, ui.scale_px(20)));
  const auto get_thumb_offset = [&] { return float(offset / max_offset) * (length - thumb_length); };

  add_hit_area(ui, id, track);
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const float pointer_offset = is_vertical ? pointer.y - track.top : pointer.x - track.left;
    const bool on_thumb = pointer_offset >= get_thumb_offset() && pointer_offset <= get_thumb_offset() + thumb_length;
    if (ImGui::IsItemActivated()) ui.grab_offset = on_thumb ? pointer_offset - get_thumb_offset() : thumb_length / 2;
    offset = std::clamp((pointer_offset - ui.grab_offset) / (length - thumb_length), 0.F, 1.F) * max_offset;
  }
  const Rect box =
      is_vertical
          ? Rect::make_from_corner({track.left, track.top + get_thumb_offset()}, {track.get_width(), thumb_length})
                .make_inset(ui.scale_px(3), 0)
          : Rect::make_from_corner({track.left + get_thumb_offset(), track.top}, {thumb_length, track.get_height()})
                .make_inset(0, ui.scale_px(3));
  fill_rect(box, ImGui::IsItemHovered() || ImGui::IsItemActive() ? palette::faint : palette::raised, ui.scale_px(3));
}

std::optional<double> draw_slider(Ui& ui, const std::string& id, const Rect& box, Slider slider) {
  auto& [position, origin, mark, colour] = slider;
  const float radius = ui.scale_px(7);
  const Rect knob_range = box.make_inset(radius, 0);
  const auto get_x = [&](double fraction) { return knob_range.left + float(fraction) * knob_range.get_width(); };
  add_hit_area(ui, id, box);
  const bool is_focused = add_focus_target(ui, id, FocusTarget::Kind::slider);
  std::optional<double> dragged;
  if (const std::optional<float> x = drag_knob(ui, position ? std::optional(get_x(*position)) : std::nullopt)) {
    position = dragged = std::clamp<double>((*x - knob_range.left) / knob_range.get_width(), 0, 1);
  }

  const Rect track = box.make_centred_row(ui.scale_px(4));
  fill_rect(track, palette::raised, ui.scale_px(2));
  const float knob = get_x(position.value_or(origin));
  const float fill_start_x = origin == 0 ? track.left : origin == 1 ? track.right : get_x(origin);
  if (position)
    fill_rect({std::min(fill_start_x, knob), track.top, std::max(fill_start_x, knob), track.bottom}, colour,
              ui.scale_px(2));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 centre{knob, track.get_centre().y};
  if (mark) {
    const Rect tick =
        Rect{get_x(*mark), box.top, get_x(*mark), box.bottom}.make_centred_rect(ui.scale_px(2), ui.scale_px(22));
    ui.widget_rects[id + ".mark"] = tick;
    fill_rect(tick, palette::muted);
  }
  if (ImGui::IsItemHovered() || is_focused)
    canvas.AddCircleFilled(centre, ui.scale_px(11), palette::accent_translucent, 24);
  canvas.AddCircleFilled(centre, radius, palette::text, 24);
  if (!position) canvas.AddCircleFilled(centre, radius - ui.scale_px(2), palette::card, 24);
  return dragged;
}

std::optional<double> draw_stepped_slider(Ui& ui, const std::string& id, const Rect& box, const Slider& slider,
                                          double step) {
  if (const std::optional<double> dragged = draw_slider(ui, id, box, slider)) return dragged;
  const int step_count = take_step_count(ui);
  return step_count == 0 ? std::nullopt : std::optional(std::clamp(*slider.position + step_count * step, 0.0, 1.0));
}

bool draw_text_box(Ui& ui, const std::string& id, const Rect& box, std::string& text, const char* hint) {
  draw_text_input(ui, id, box, text, hint);
  return ImGui::IsItemDeactivated() && ui.enter_pressed;
}

std::optional<std::string> draw_value_box(Ui& ui, const std::string& id, const Rect& box, std::string value,
                                          FocusTarget::Kind focus_kind) {
  const std::string original_value = value;
  // Retyping the original text is not a change. `value` is not updated in the frame that loses focus, so the text is
  // buffered.
  if (draw_text_input(ui, id, box, value, "", focus_kind) || ImGui::IsItemActive())
    ui.edit_buffers[ImGui::GetItemID()] = value;
  if (!ImGui::IsItemDeactivated()) return {};
  const auto typed = ui.edit_buffers.extract(ImGui::GetItemID());
  if (!typed || !ImGui::IsItemDeactivatedAfterEdit() || ui.escape_pressed || typed.mapped() == original_value)
    return {};
  return typed.mapped();
}

bool draw_check_row(Ui& ui, const std::string& id, Rect row, std::string_view label, bool is_checked) {
  const bool is_clicked = draw_list_row(ui, id, row, false);
  const Rect box = row.cut_left_strip(ui.scale_px(34)).make_centred_rect(ui.scale_px(18), ui.scale_px(18));
  fill_rect(box, is_checked ? palette::accent : palette::raised, ui.scale_px(4));
  if (is_checked) draw_icon(ui, box, Icon::check, palette::canvas);
  draw_text(ui, row, label);
  return add_button_focus(ui, id) || is_clicked;
}

bool draw_list_row(Ui& ui, const std::string& id, const Rect& box, bool selected) {
  const bool clicked = add_hit_area(ui, id, box);
  if (selected || ImGui::IsItemHovered())
    fill_rounded_rect(ui, box, selected ? palette::accent_translucent : palette::hover);
  return clicked;
}

}  // namespace limen::gui
