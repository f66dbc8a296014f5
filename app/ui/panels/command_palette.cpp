#include "app/ui/panels/command_palette.hpp"

#include <GLFW/glfw3.h>

#include <format>

#include "app/model/editing/step_search.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/tuning/gallery.hpp"
#include "app/ui/action_menu.hpp"
#include "app/ui/step_actions.hpp"

namespace limen::gui {
namespace {

constexpr size_t max_palette_row_count = 12;

/// The commands, outputs and presets that can run now.
ActionMenu list_palette_actions(const CommandDispatcher& commands, const EditorContext* editor) {
  ActionMenu menu;
  for (const Command& command : get_all_commands()) {
    if (&command == &get_command(command.id) && command.id != "palette" && commands.is_enabled(command.id))
      menu.add_command(commands, command.id);
  }
  if (!editor) return menu;
  for (const SaveKind& kind : get_save_kinds()) {
    if (!commands.can_save(kind)) continue;
    menu.add_item({.label = std::format("Save: {}…", kind.title), .help = std::string(kind.help)},
                  [&, editor] { commands.prompt_to_save(kind, editor->document.is_stack()); });
  }
  for (const Preset& preset : get_presets()) {
    if (!can_apply_preset(editor->document, preset)) continue;
    menu.add_item({.label = std::format("Preset: {}", preset.title), .help = std::string(preset.summary)},
                  [&, editor] { apply_chosen_preset(*editor, preset); });
  }
  return menu;
}

ActionMenu find_palette_matches(const CommandDispatcher& commands, const EditorContext* editor,
                                std::string_view query) {
  const ActionMenu all = list_palette_actions(commands, editor);
  std::vector<std::string_view> labels;
  labels.reserve(all.items.size());
  for (const MenuItem& item : all.items) labels.emplace_back(item.label);
  ActionMenu matches;
  for (const size_t index : search_labels(labels, query)) matches.add_item(all.items[index], all.actions[index]);
  for (const Step& step : editor ? search_steps(query) : Steps()) {
    matches.add_item({.label = "Add step: " + get_method_title(step), .help = std::string(get_step_info(step).summary)},
                     [step, editor] { add_chosen_step(*editor, step); });
  }
  return matches;
}

}  // namespace

void CommandPalette::draw_palette(Ui& ui, const CommandDispatcher& commands, ViewState& state,
                                  const EditorContext* editor) {
  constexpr const char* id = "palette.menu";
  // Pop-ups belong to a window.
  const Panel panel("palette", {}, palette::none, Panel::Level::click_through);
  if (std::exchange(state.opens_palette, false)) {
    *this = {};
    ImGui::OpenPopup(id);
  }
  if (!ImGui::IsPopupOpen(id)) return;

  ActionMenu matches = find_palette_matches(commands, editor, query_);
  const size_t match_count = matches.items.size();
  if (ui.key_press.key == GLFW_KEY_DOWN) ++selected_index_;
  if (ui.key_press.key == GLFW_KEY_UP) selected_index_ += match_count - 1;
  selected_index_ %= std::max<size_t>(match_count, 1);
  if (match_count == 0) matches.add_item({.label = "Nothing matches", .enabled = false});
  matches.items[selected_index_].is_selected = true;
  const size_t first_row = std::max(selected_index_ + 1, max_palette_row_count) - max_palette_row_count;
  const auto rows = std::span(matches.items).subspan(first_row, std::min(max_palette_row_count, matches.items.size()));

  const float search_height = ui.scale_px(44);
  const ImVec2 size{ui.scale_px(440), search_height + measure_menu_height(ui, rows)};
  const Rect anchor = get_screen_rect().cut_top_strip(ui.scale_px(52)).make_centred_rect(size.x, ui.scale_px(52));
  const Popup popup(ui, id, anchor, size);
  if (!popup) return;
  Rect remaining = get_window_rect();
  Rect search = remaining.cut_top_strip(search_height).make_inset(ui.scale_px(10), 0);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  const std::string old_query = query_;
  const bool is_entered = draw_text_box(ui, "palette.search", search.cut_bottom_strip(ui.scale_px(32)), query_,
                                        "Search commands and steps");
  std::optional<size_t> chosen;
  if (is_entered && match_count > 0) chosen = selected_index_;
  if (query_ != old_query) selected_index_ = 0;
  {
    const ScrollArea scroll("matches", remaining);
    if (const auto row = draw_menu_items(ui, "palette", rows)) chosen = first_row + *row;
  }
  if (chosen || is_entered) ImGui::CloseCurrentPopup();
  if (chosen) matches.actions[*chosen]();
}

}  // namespace limen::gui
