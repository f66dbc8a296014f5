#include "app/ui/toolkit/menu.hpp"

#include <format>
#include <vector>

namespace limen::gui {
namespace {

constexpr float margin = 6;

float get_item_height(const MenuItem& item) { return item.kind == MenuItem::Kind::divider ? 9 : metrics::control; }

bool draw_menu_choice(Ui& ui, std::string_view id, const Rect& row, const MenuItem& item, size_t index) {
  // The label may be user text, so it is part of the key in `widget_rects` but not of the Dear ImGui id.
  const std::string key = std::format("{}.{}", id, item.key.empty() ? item.label : item.key);
  ui.widget_rects.emplace(key, row);
  const IdScope scope(index);
  bool clicked = item.enabled && draw_list_row(ui, "item", row, item.is_selected);
  if (item.enabled) clicked |= add_button_focus(ui, key);
  add_tooltip(ui, row, item.help);
  Rect line = row.make_inset(ui.scale_px(10), 0);
  draw_inline_text(ui, line, item.label, {item.enabled ? palette::text : palette::faint});
  line.cut_left_strip(ui.scale_px(metrics::gap));
  draw_text(ui, line, item.detail, {item.enabled ? palette::muted : palette::faint, Font::small, Align::right});
  return clicked;
}

}  // namespace

float measure_menu_height(const Ui& ui, std::span<const MenuItem> items) {
  float height = 2 * ui.scale_px(margin);
  for (const MenuItem& item : items) height += ui.scale_px(get_item_height(item));
  return height;
}

std::optional<size_t> draw_menu_items(Ui& ui, std::string_view id, std::span<const MenuItem> items) {
  Column column(ui, ui.scale_px(margin), ui.scale_px(margin));
  std::optional<size_t> chosen;
  for (size_t i = 0; i < items.size(); ++i) {
    const Rect row = column.allocate_row(get_item_height(items[i]));
    switch (items[i].kind) {
      case MenuItem::Kind::divider: fill_rect(row.make_centred_row(1), palette::control); break;
      case MenuItem::Kind::heading:
        draw_text(ui, row.make_inset(ui.scale_px(10), 0), items[i].label, {palette::accent, Font::small});
        break;
      case MenuItem::Kind::choice:
        if (draw_menu_choice(ui, id, row, items[i], i)) chosen = i;
    }
  }
  return chosen;
}

std::optional<size_t> draw_menu(Ui& ui, const std::string& id, const Rect& anchor, bool clicked,
                                std::span<const MenuItem> items) {
  const std::string popup_id = id + ".menu";
  if (clicked) ImGui::OpenPopup(popup_id.c_str());
  if (!ImGui::IsPopupOpen(popup_id.c_str())) return {};

  float width = anchor.get_width();
  for (const MenuItem& item : items) {
    const float detail = item.detail.empty() ? 0 : measure_text(ui, item.detail, Font::small).x + ui.scale_px(24);
    width = std::max(width, measure_text(ui, item.label).x + detail + ui.scale_px(48));
  }
  const Popup popup(ui, popup_id.c_str(), anchor, {std::min(width, ui.scale_px(480)), measure_menu_height(ui, items)});
  if (!popup) return {};
  const std::optional<size_t> chosen = draw_menu_items(ui, id, items);
  if (chosen) ImGui::CloseCurrentPopup();
  return chosen;
}

std::optional<size_t> draw_dropdown(Ui& ui, const std::string& id, const Rect& box, std::string_view label,
                                    std::span<const MenuItem> items, std::string_view help) {
  const bool clicked = draw_button(ui, id, box, {.help = help, .variant = Button::Variant::filled});
  Rect line = box.make_inset(ui.scale_px(metrics::gap), 0);
  draw_icon(ui, line.cut_right_strip(ui.scale_px(14)), Icon::expand, palette::muted);
  draw_text(ui, line, label);
  return draw_menu(ui, id, box, clicked, items);
}

std::optional<size_t> draw_dropdown(Ui& ui, const std::string& id, const Rect& box,
                                    std::span<const std::string_view> names, size_t selected, std::string_view help) {
  std::vector<MenuItem> items;
  items.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i)
    items.push_back({.label = std::string(names[i]), .is_selected = i == selected});
  return draw_dropdown(ui, id, box, selected < names.size() ? names[selected] : "", items, help);
}

}  // namespace limen::gui
