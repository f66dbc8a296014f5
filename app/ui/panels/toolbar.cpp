#include "app/ui/panels/toolbar.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "app/ui/action_menu.hpp"
#include "app/ui/panels/banner.hpp"
#include "app/ui/panels/display_popup.hpp"
#include "app/ui/panels/shortcut_list.hpp"

namespace limen::gui {
namespace {

/// Cuts a button that opens a menu off `row`, at the end that `cut_strip` selects. Returns it and whether it was
/// clicked.
std::pair<Rect, bool> draw_menu_button(Ui& ui, const std::string& id, Rect& row, Rect (Rect::*cut_strip)(float),
                                       std::string_view label, bool enabled = true) {
  const Button button_spec{.label = label, .enabled = enabled, .opens_menu = true};
  const Rect box = (row.*cut_strip)(measure_button_width(ui, button_spec));
  return {box, draw_button(ui, id, box, button_spec)};
}

ActionMenu make_file_menu(const ToolbarContext& context) {
  ActionMenu menu;
  menu.add_command(context.commands, "open");
  menu.add_command(context.commands, "open-folder");
  menu.add_command(context.commands, "paste");
  menu.add_command(context.commands, "open-regions");
  menu.add_command(context.commands, "open-labels");
  const std::span<const Document> documents = context.documents.get_documents();
  const bool has_group =
      std::ranges::any_of(documents, [](const Document& each) { return bool(each.get_info().group); });
  if (has_group || documents.size() > 1) {
    menu.add_item({"Group files by name…", "", "Join the files of channels, slices or time points into one image each"},
                  [&context] { context.loader.request_group_offer(); });
  }
  if (has_group)
    menu.add_item({"Ungroup files", "", "Open each file by itself again"},
                  [&context] { context.loader.ungroup_documents(); });
  menu.add_item(MenuItem::make_divider());
  const std::span<const std::filesystem::path> recent = context.autosaver.get_recent_paths();
  if (!recent.empty()) menu.add_item(MenuItem::make_heading("Recent"));
  for (const std::filesystem::path& path : recent) {
    const std::string name =
        escape_non_printable(path.has_filename() ? path.filename() : path.parent_path().filename());
    menu.add_item({name, "", escape_non_printable(path)}, [&context, path] { context.loader.open_paths({path}); });
  }
  const std::span<const RecoverableSession> recoverable_sessions = context.autosaver.get_recoverable_sessions();
  if (!recoverable_sessions.empty()) menu.add_item(MenuItem::make_heading("Earlier work"));
  for (size_t i = 0; i < std::min<size_t>(recoverable_sessions.size(), 5); ++i) {
    menu.add_item(
        {describe_session(recoverable_sessions[i].image_name, recoverable_sessions[i].image_count),
         describe_age(recoverable_sessions[i].edit_time), "Open these images with their steps as you left them"},
        [&context, i] { context.autosaver.restore_session(i); });
  }
  menu.add_item(MenuItem::make_heading("Samples"));
  for (const Sample& sample : get_samples())
    menu.add_item({std::string(sample.title)}, [&] { context.loader.open_sample(sample); });
  menu.add_item(MenuItem::make_divider());
  menu.add_command(context.commands, "close");
  menu.add_command(context.commands, "reopen");
  menu.add_command(context.commands, "quit");
  return menu;
}

ActionMenu make_save_menu(const ToolbarContext& context) {
  ActionMenu menu;
  const Document* document = context.documents.get_current_document();
  if (!document) return menu;
  const auto add_kinds = [&](bool is_per_plane, bool all_planes) {
    for (const SaveKind& kind : get_save_kinds()) {
      if (is_per_plane == (kind.content == SaveKind::Content::recipe)) continue;
      if (all_planes && kind.output == OutputKind::svg) continue;
      const bool enabled = context.commands.can_save(kind);
      const bool is_table = kind.content == SaveKind::Content::objects;
      const bool has_shortcut = (is_table || kind.id == "mask") && all_planes == document->is_stack();
      const std::string_view disabled_reason =
          kind.is_mask_required() ? "This needs a threshold, and steps that run" : "This needs steps that run";
      menu.add_item({std::format("{}…", kind.title),
                     has_shortcut ? get_command(is_table ? "save-table" : "save-mask").format_shortcut() : "",
                     std::string(enabled ? kind.help : disabled_reason), enabled},
                    [&, all_planes] { context.commands.prompt_to_save(kind, all_planes); });
    }
  };
  const bool has_layers = document->layers.get_layer_count() > 1;
  const std::string& layer_name = document->layers.get_selected_layer().name;
  if (has_layers && !document->is_stack()) menu.add_item(MenuItem::make_heading(std::format("Layer {}", layer_name)));
  if (document->is_stack()) {
    menu.add_item(MenuItem::make_heading(std::format("All {} planes{}",
                                                     format_grouped_integer(document->get_info().get_plane_count()),
                                                     has_layers ? " of layer " + layer_name : "")));
    add_kinds(true, true);
    menu.add_item(MenuItem::make_heading(std::format("Plane {} only", format_grouped_integer(document->plane + 1))));
  }
  add_kinds(true, false);
  menu.add_item(MenuItem::make_divider());
  add_kinds(false, false);
  menu.add_command(context.commands, "copy");
  menu.add_command(context.commands, "copy-command");
  menu.add_command(context.commands, "export-all");
  return menu;
}

/// Segments for the first views, as many as fit, and a menu for the others.
void draw_view_selector(Ui& ui, const ToolbarContext& context, const Rect& available_rect) {
  constexpr size_t max_segment_count = 6;
  const float menu_width = ui.scale_px(92);
  const float free_width = std::max(available_rect.get_width() - menu_width, 0.F);
  const size_t segment_count = std::min(size_t(free_width / ui.scale_px(60)), max_segment_count);
  const float segments_width = std::min(float(segment_count) * ui.scale_px(72), free_width);
  Rect row = available_rect.make_centred_rect(segments_width + menu_width, available_rect.get_height());
  const auto current = size_t(context.state.view);

  std::vector<Segment> segments;
  ActionMenu menu;
  for (size_t i = 0; i < view_infos.size(); ++i) {
    const Command& command = get_command(view_infos[i].command_id);
    if (i < segment_count) {
      segments.push_back({view_infos[i].title, command.format_tooltip()});
      continue;
    }
    menu.add_command(context.commands, command.id);
    menu.items.back().key = view_infos[i].title;
    menu.items.back().is_selected = i == current;
  }
  const Rect segments_box = row.cut_left_strip(segments_width);
  if (const auto chosen = draw_segmented_control(ui, "view", segments_box, segments, current))
    context.commands.run_command(view_infos[*chosen].command_id);
  row.cut_left_strip(ui.scale_px(4));
  const Button button_spec{.label = current < segment_count ? "More" : view_infos[current].title,
                           .help = "More views of the result, each as it is saved",
                           .variant = Button::Variant::filled,
                           .is_checked = current >= segment_count,
                           .opens_menu = true};
  menu.draw_items(ui, "view", row, draw_button(ui, "view.more", row, button_spec));
}

/// A disc cut in two by a threshold.
void draw_logo(Ui& ui, Rect& row) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const Rect box = row.cut_left_strip(ui.scale_px(26));
  canvas.AddCircleFilled(box.get_centre(), ui.scale_px(9), palette::raised, 32);
  canvas.PushClipRect({box.get_centre().x, box.top}, box.get_max_corner());
  canvas.AddCircleFilled(box.get_centre(), ui.scale_px(9), palette::foreground, 32);
  canvas.PopClipRect();
  row.cut_left_strip(ui.scale_px(4));
  draw_inline_text(ui, row, "Limen", heading_style);
}

}  // namespace

void draw_toolbar(Ui& ui, const ToolbarContext& context, const Rect& area) {
  const Panel panel("toolbar", area);
  Rect row = area.make_inset(ui.scale_px(metrics::padding), 0).make_centred_row(ui.scale_px(30));
  draw_logo(ui, row);
  row.cut_left_strip(ui.scale_px(16));
  const auto [file_box, opens_file] = draw_menu_button(ui, "file", row, &Rect::cut_left_strip, "File");
  make_file_menu(context).draw_items(ui, "file", file_box, opens_file);
  const auto [save_box, opens_save] = draw_menu_button(ui, "save", row, &Rect::cut_left_strip, "Save",
                                                       context.documents.get_current_document() != nullptr);
  make_save_menu(context).draw_items(ui, "save", save_box, opens_save);

  const auto draw_tool_button = [&](const std::string& id, Rect (Rect::*cut_strip)(float), const Button& button_spec) {
    context.commands.draw_command_button(ui, id, (row.*cut_strip)(measure_button_width(ui, button_spec)), button_spec);
    (row.*cut_strip)(ui.scale_px(2));
  };
  draw_tool_button("shortcuts", &Rect::cut_right_strip, {.icon = Icon::keyboard});
  draw_tool_button("palette", &Rect::cut_right_strip, {.icon = Icon::search});
  draw_shortcut_list(ui, context.state.opens_shortcuts, {area.right, area.top, area.right, row.bottom});
  if (!context.documents.get_current_document()) return;

  draw_tool_button("undo", &Rect::cut_left_strip, {.icon = Icon::undo});
  draw_tool_button("redo", &Rect::cut_left_strip, {.icon = Icon::redo});
  const auto [display_box, opens_display] = draw_menu_button(ui, "display", row, &Rect::cut_right_strip, "Display");
  draw_display_popup(ui, *context.documents.get_current_document(), context.preview,
                     context.autosaver.get_preferences(), context.notices, display_box, opens_display);
  draw_tool_button("split", &Rect::cut_right_strip,
                   {.icon = Icon::compare, .is_checked = context.state.split_fraction.has_value()});
  draw_tool_button("gallery", &Rect::cut_right_strip,
                   {.label = "Methods", .icon = Icon::grid, .is_checked = context.state.shows_gallery});
  draw_view_selector(ui, context, row.make_inset(ui.scale_px(2), 0));
}

}  // namespace limen::gui
