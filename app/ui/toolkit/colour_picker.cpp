#include "app/ui/toolkit/colour_picker.hpp"

#include <charconv>

#include "app/ui/toolkit/widgets.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

ImU32 convert_hsv_to_colour(float hue, float saturation, float value) { return ImColor::HSV(hue, saturation, value); }

/// The pointer's position in `box` from 0 to 1, while it drags there.
std::optional<ImVec2> drag_in_box(Ui& ui, const std::string& id, const Rect& box) {
  add_hit_area(ui, id, box);
  if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) return {};
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  return ImVec2{std::clamp((pointer.x - box.left) / box.get_width(), 0.F, 1.F),
                std::clamp((pointer.y - box.top) / box.get_height(), 0.F, 1.F)};
}

void draw_marker(const Ui& ui, const Rect& box, float x_fraction, float y_fraction) {
  const ImVec2 centre{std::lerp(box.left, box.right, x_fraction), std::lerp(box.top, box.bottom, y_fraction)};
  ImGui::GetWindowDrawList()->AddCircle(centre, ui.scale_px(5), palette::canvas, 0, ui.scale_px(4));
  ImGui::GetWindowDrawList()->AddCircle(centre, ui.scale_px(5), palette::text, 0, ui.scale_px(2));
}

}  // namespace

std::optional<int> draw_colour_picker(Ui& ui, const std::string& id, Rect box, int colour) {
  const ImVec4 rgb = ImGui::ColorConvertU32ToFloat4(pack_rgb(colour));
  float hue = 0;
  float saturation = 0;
  float value = 0;
  ImGui::ColorConvertRGBtoHSV(rgb.x, rgb.y, rgb.z, hue, saturation, value);
  // Eight bits lose the hue of a dull colour, so a drag keeps the one that it started with.
  float& kept_hue = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(id.c_str()), hue);
  if (!ImGui::IsAnyItemActive() && saturation * value > 0.05F) kept_hue = hue;

  const Rect hue_bar = box.cut_bottom_strip(ui.scale_px(14));
  box.cut_bottom_strip(ui.scale_px(6));
  const std::optional<ImVec2> shade = drag_in_box(ui, id + ".shade", box);
  const std::optional<ImVec2> hue_position = drag_in_box(ui, id + ".hue", hue_bar);
  if (shade) std::tie(saturation, value) = std::pair(shade->x, 1 - shade->y);
  if (hue_position) kept_hue = hue_position->x;

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 pure = convert_hsv_to_colour(kept_hue, 1, 1);
  canvas.AddRectFilledMultiColor(box.get_min_corner(), box.get_max_corner(), IM_COL32_WHITE, pure, pure,
                                 IM_COL32_WHITE);
  canvas.AddRectFilledMultiColor(box.get_min_corner(), box.get_max_corner(), 0, 0, IM_COL32_BLACK, IM_COL32_BLACK);
  for (int sector = 0; sector < 6; ++sector) {
    const float start = float(sector) / 6;
    const float end = float(sector + 1) / 6;
    canvas.AddRectFilledMultiColor({std::lerp(hue_bar.left, hue_bar.right, start), hue_bar.top},
                                   {std::lerp(hue_bar.left, hue_bar.right, end), hue_bar.bottom},
                                   convert_hsv_to_colour(start, 1, 1), convert_hsv_to_colour(end, 1, 1),
                                   convert_hsv_to_colour(end, 1, 1), convert_hsv_to_colour(start, 1, 1));
  }
  draw_marker(ui, box, saturation, 1 - value);
  draw_marker(ui, hue_bar, kept_hue, 0.5F);
  if (!shade && !hue_position) return {};
  return unpack_rgb(convert_hsv_to_colour(kept_hue, saturation, value));
}

std::optional<int> parse_hex_colour(std::string_view text) {
  text = trim_whitespace(text);
  if (text.starts_with('#')) text.remove_prefix(1);
  unsigned colour = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), colour, 16).ptr;
  return text.size() == 6 && end == text.data() + text.size() ? std::optional(int(colour)) : std::nullopt;
}

}  // namespace limen::gui
