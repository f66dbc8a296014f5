#include "app/ui/panels/shortcut_list.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/ui/commands.hpp"

namespace limen::gui {

void draw_shortcut_list(Ui& ui, bool& should_open, const Rect& anchor) {
  constexpr const char* id = "shortcuts.list";
  if (std::exchange(should_open, false)) ImGui::OpenPopup(id);
  if (!ImGui::IsPopupOpen(id)) return;

  std::vector<std::pair<std::string, std::string_view>> entries;
  for (const Command& entry : get_all_commands()) {
    const bool is_duplicate =
        std::ranges::contains(entries, entry.label, [](const auto& existing) { return existing.second; });
    if (!is_duplicate && entry.shortcut.key != 0) entries.emplace_back(entry.format_shortcut(), entry.label);
  }
  entries.insert(entries.end(), {{"Tab", "Go to the next control"},
                                 {"Wheel", "Zoom; step the threshold"},
                                 {"Right click", "The image's menu"},
                                 {"Right drag", "Pan, with any tool"},
                                 {"Shift+drag", "Move a slider finely"}});

  constexpr int column_count = 3;
  const auto row_count = divide_rounding_up(int(entries.size()), column_count);
  const float row_height = std::min(
      ui.scale_px(25), std::floor((get_screen_rect().bottom - anchor.bottom - ui.scale_px(76)) / float(row_count)));
  const Popup popup(ui, id, anchor,
                    {std::min(ui.scale_px(1020), get_screen_rect().get_width() - ui.scale_px(16)),
                     float(row_count) * row_height + ui.scale_px(60)});
  if (!popup) return;
  ui.widget_rects[id] = get_window_rect();
  Rect remaining = get_window_rect().make_inset(ui.scale_px(16), ui.scale_px(12));
  draw_text(ui, remaining.cut_top_strip(ui.scale_px(34)), "Keys and mouse", heading_style);
  const float width = std::floor(remaining.get_width() / column_count);
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto [column, row] = std::div(int(i), row_count);
    Rect cell = Rect::make_from_corner(
        {remaining.left + float(column) * width, remaining.top + float(row) * row_height}, {width, row_height});
    const auto& [keys, label] = entries[i];
    Rect key_rect = cell.cut_left_strip(ui.scale_px(88)).make_centred_row(ui.scale_px(20));
    key_rect = key_rect.cut_right_strip(measure_text(ui, keys, Font::small).x + ui.scale_px(12));
    fill_rect(key_rect, palette::control, ui.scale_px(4));
    draw_text(ui, key_rect, keys, {palette::text, Font::small, Align::centre});
    cell.cut_left_strip(ui.scale_px(metrics::gap));
    draw_text(ui, cell, label, caption_style);
  }
}

}  // namespace limen::gui
