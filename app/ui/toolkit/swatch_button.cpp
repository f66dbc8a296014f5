#include "app/ui/toolkit/swatch_button.hpp"

#include <format>

#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

void draw_swatch(const Ui& ui, const Rect& box, ImU32 colour, bool is_filled) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (is_filled) return canvas.AddCircleFilled(box.get_centre(), ui.scale_px(7), colour, 24);
  canvas.AddCircle(box.get_centre(), ui.scale_px(6), replace_alpha(colour, 150), 24, ui.scale_px(2));
}

}  // namespace

std::optional<size_t> draw_swatch_button(Ui& ui, const std::string& id, const Rect& box, ImU32 colour, bool is_filled,
                                         std::span<const NamedColour> choices, std::string_view help) {
  const std::string popup_id = id + ".menu";
  if (draw_button(ui, id, box, {.help = help})) ImGui::OpenPopup(popup_id.c_str());
  draw_swatch(ui, box, colour, is_filled);

  const float side = ui.scale_px(metrics::control);
  const float margin = ui.scale_px(6);
  const Popup popup(ui, popup_id.c_str(), box, {side * float(choices.size()) + 2 * margin, side + 2 * margin});
  if (!popup) return {};
  std::optional<size_t> chosen_index;
  Rect row = get_window_rect().make_inset(margin, margin);
  for (size_t index = 0; index < choices.size(); ++index) {
    const NamedColour& choice = choices[index];
    const Rect choice_box = row.cut_left_strip(side);
    if (draw_button(ui, std::format("{}.{}", id, choice.name), choice_box,
                    {.help = choice.name, .is_checked = choice.colour == colour})) {
      chosen_index = index;
      ImGui::CloseCurrentPopup();
    }
    draw_swatch(ui, choice_box, choice.colour, true);
  }
  return chosen_index;
}

}  // namespace limen::gui
