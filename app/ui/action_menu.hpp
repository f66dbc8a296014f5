#pragma once

#include <functional>
#include <vector>

#include "app/ui/commands.hpp"
#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {

/// Menu items with their callbacks.
struct ActionMenu {
  std::vector<MenuItem> items;
  std::vector<std::function<void()>> actions;

  void add_item(MenuItem item, std::function<void()> action = {}) {
    items.push_back(std::move(item));
    actions.push_back(std::move(action));
  }

  void add_command(const CommandDispatcher& commands, std::string_view id) {
    add_item({std::string(get_command(id).label), get_command(id).format_shortcut(), "", commands.is_enabled(id)},
             [&commands, id] { commands.run_command(id); });
  }

  /// Draws the menu as gui::draw_menu() does, and runs the action of the item chosen.
  void draw_items(Ui& ui, const std::string& id, const Rect& anchor, bool opens) const {
    if (const std::optional<size_t> chosen = draw_menu(ui, id, anchor, opens, items)) actions[*chosen]();
  }
};

}  // namespace limen::gui
