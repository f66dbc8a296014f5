#pragma once

#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {

struct MenuItem {
  enum class Kind { choice, heading, divider };

  std::string label = {};
  /// Right-aligned text, such as a shortcut.
  std::string detail = {};
  std::string help = {};
  bool enabled = true;
  bool is_selected = false;
  Kind kind = Kind::choice;
  /// Names the item in Ui::widget_rects; by default its label does.
  std::string key = {};

  static MenuItem make_heading(std::string_view title) { return {.label = std::string(title), .kind = Kind::heading}; }
  static MenuItem make_divider() { return {.kind = Kind::divider}; }
};

/// In window coordinates.
float measure_menu_height(const Ui& ui, std::span<const MenuItem> items);
/// Fills the current window with `items` and returns the index of the one clicked.
std::optional<size_t> draw_menu_items(Ui& ui, std::string_view id, std::span<const MenuItem> items);

/// The pop-up menu of the button at `anchor`. It opens when `clicked` is true, and closes when an item is chosen,
/// returning its index.
std::optional<size_t> draw_menu(Ui& ui, const std::string& id, const Rect& anchor, bool clicked,
                                std::span<const MenuItem> items);

/// Shows `label`, and returns the index of the item chosen.
std::optional<size_t> draw_dropdown(Ui& ui, const std::string& id, const Rect& box, std::string_view label,
                                    std::span<const MenuItem> items, std::string_view help);
/// Returns the index of the name chosen.
std::optional<size_t> draw_dropdown(Ui& ui, const std::string& id, const Rect& box,
                                    std::span<const std::string_view> names, size_t selected, std::string_view help);

}  // namespace limen::gui
