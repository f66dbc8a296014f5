#include "app/ui/panels/contact_sheet_export.hpp"

#include <algorithm>
#include <format>

#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr const char* export_popup = "export all";

bool is_exported(const SaveKind& kind) { return kind.content != SaveKind::Content::recipe; }

void draw_export_choice(Ui& ui, const SaveKind& kind, ExportChoice& choice, Rect row) {
  if (draw_check_row(ui, std::format("export.{}", kind.id), row, kind.title, choice.contains(kind.id)) &&
      choice.erase(kind.id) == 0) {
    choice.insert(kind.id);
  }
  add_tooltip(ui, kind.help);
  row.cut_right_strip(ui.scale_px(10));
  draw_text(ui, row, kind.content == SaveKind::Content::pixels ? "for each image" : "one for all",
            {palette::muted, Font::small, Align::right});
}

}  // namespace

void draw_export_button(Ui& ui, const ContactSheetContext& context, Rect& row) {
  const Button button_spec{.label = "Export all",
                           .help = "Saves the results of every image, as they are shown here",
                           .variant = Button::Variant::primary,
                           .opens_menu = true};
  const Rect anchor = row.cut_right_strip(measure_button_width(ui, button_spec));
  const bool clicked = draw_button(ui, "export", anchor, button_spec);
  if (std::exchange(context.state.opens_export, false) || clicked) ImGui::OpenPopup(export_popup);

  const auto kind_count = float(std::ranges::count_if(get_save_kinds(), is_exported));
  const Popup popup(ui, export_popup, anchor,
                    {ui.scale_px(330), kind_count * ui.scale_px(metrics::control) + ui.scale_px(90)});
  if (!popup) return;
  Rect remaining = get_window_rect().make_inset(ui.scale_px(6), ui.scale_px(6));
  draw_text(ui, remaining.cut_top_strip(ui.scale_px(30)).make_inset(ui.scale_px(8), 0),
            std::format("{}, {}{}", format_count_with_noun(context.documents.get_documents().size(), "image"),
                        context.sheet.is_using_own_steps() ? "each with its own steps" : "all with these steps",
                        context.documents.get_current_document()->layers.get_layer_count() > 1 ? ", every layer" : ""),
            {palette::accent, Font::small});
  for (const SaveKind& kind : get_save_kinds()) {
    if (is_exported(kind))
      draw_export_choice(ui, kind, context.sheet.export_choice, remaining.cut_top_strip(ui.scale_px(metrics::control)));
  }

  Rect footer = remaining.cut_bottom_strip(ui.scale_px(40)).make_inset(ui.scale_px(6), ui.scale_px(6));
  const bool has_choice = !context.sheet.export_choice.empty();
  const Button start{
      .label = "Export…", .help = "Asks for a new folder", .variant = Button::Variant::primary, .enabled = has_choice};
  const Button copy{
      .label = "Copy as command", .help = "The limen run line that does the same", .variant = Button::Variant::filled};
  const bool starts = draw_button(ui, "export.start", footer.cut_right_strip(measure_button_width(ui, start)), start);
  const bool copies = draw_button(ui, "export.copy", footer.cut_left_strip(measure_button_width(ui, copy)), copy);
  if (starts || copies) ImGui::CloseCurrentPopup();
  if (starts) context.commands.prompt_to_export();
  if (copies) context.commands.run_command("copy-command");
}

}  // namespace limen::gui
