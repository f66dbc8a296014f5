#include "app/ui/toolkit/theme.hpp"

#include <utility>

namespace limen::gui {

void apply_theme(float scale) {
  ImGuiStyle style;
  style.WindowPadding = style.ItemSpacing = {0, 0};
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.PopupRounding = metrics::rounding + 2;
  style.FrameRounding = style.ScrollbarRounding = metrics::rounding;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  style.WindowMinSize = {1, 1};

  const std::initializer_list<std::pair<ImGuiCol, ImU32>> colours{
      {ImGuiCol_Text, palette::text},
      {ImGuiCol_TextDisabled, palette::faint},
      {ImGuiCol_TextSelectedBg, pack_rgb(0x6CB2F5, 90)},
      {ImGuiCol_WindowBg, palette::panel},
      {ImGuiCol_PopupBg, palette::card},
      {ImGuiCol_Border, palette::raised},
      {ImGuiCol_FrameBg, palette::control},
      {ImGuiCol_ScrollbarBg, palette::none},
      {ImGuiCol_ScrollbarGrab, palette::raised},
      {ImGuiCol_ScrollbarGrabHovered, palette::faint},
      {ImGuiCol_ScrollbarGrabActive, palette::muted},
      {ImGuiCol_ModalWindowDimBg, pack_rgb(0, 140)},
  };
  for (const auto& [role, colour] : colours) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
  ImGui::GetStyle() = style;
}

}  // namespace limen::gui
