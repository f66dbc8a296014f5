#include "app/ui/image/image_menu.hpp"

#include <format>

#include "app/model/editing/threshold_level.hpp"
#include "app/ui/action_menu.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

std::optional<double> read_threshold_input(const StepResult& result, std::optional<PixelPosition> pixel) {
  const BitMask& valid = result.gray.get_valid_mask();
  if (!pixel || (valid && !valid.fetch_bit(pixel->x, pixel->y))) return {};
  return result.gray.get_image().fetch_pixel(pixel->x, pixel->y) + result.value_offset;
}

}  // namespace

void ImageMenu::draw_image_menu(Ui& ui, const EditorContext& editor, bool opens) {
  if (opens) {
    position_ = ImGui::GetIO().MousePos;
    pixel_value_ = read_threshold_input(editor.get_preview()->final_result, editor.state.hovered_pixel);
  }
  if (!opens && !ImGui::IsPopupOpen("image.menu")) return;

  ActionMenu menu;
  StepEntry* const threshold = editor.document.get_steps().find_threshold_entry();
  if (pixel_value_ && threshold && has_level(threshold->filter) && editor.get_layer_preview()) {
    menu.add_item(
        {.label = std::format("Threshold at this pixel: {}", format_value(*pixel_value_)), .key = "threshold"},
        [&] { type_threshold_level(threshold->filter, format_number(*pixel_value_), *editor.get_preview()); });
    menu.add_item(MenuItem::make_divider());
  }
  for (const char* id : {"copy-view", "copy-mask", "paste"}) menu.add_command(editor.commands, id);
  if (const std::string_view save_id = get_view_info(editor.state.view).save_id; !save_id.empty()) {
    const SaveKind& kind = get_save_kind(save_id);
    menu.add_item(
        {.label = std::format("Save: {}…", kind.title), .enabled = editor.commands.can_save(kind), .key = "save"},
        [&] { editor.commands.prompt_to_save(kind, editor.document.is_stack()); });
  }
  menu.add_item(MenuItem::make_divider());
  for (const char* id : {"tool.line", "tool.crop", "rotate-right", "rotate-left", "flip-horizontal", "flip-vertical"})
    menu.add_command(editor.commands, id);
  menu.add_item(MenuItem::make_divider());
  for (const char* id : {"fit", "actual-size"}) menu.add_command(editor.commands, id);
  menu.draw_items(ui, "image", Rect::make_from_corner(position_, {}), opens);
}

}  // namespace limen::gui
