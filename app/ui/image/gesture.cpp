#include "app/ui/image/gesture.hpp"

#include <cmath>

#include "app/ui/image/scenes.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {

ImVec2 ImageTransform::convert_to_window(Point position) const {
  const Point sample = camera.convert_to_screen(position);
  return {area.left + float(sample.x) / get_screen_density(), area.top + float(sample.y) / get_screen_density()};
}

Point ImageTransform::convert_to_image(ImVec2 position) const {
  return camera.convert_to_image(
      {(position.x - area.left) * get_screen_density() + 0.5, (position.y - area.top) * get_screen_density() + 0.5});
}

float ImageTransform::get_scale() const { return float(camera.get_zoom()) / get_screen_density(); }

Gesture handle_navigation(Ui& ui, const std::string& id, const Rect& area, Camera& camera, Point anchor, double speed) {
  constexpr double zoom_per_notch = 1.25;
  const ImGuiIO& io = ImGui::GetIO();
  add_hit_area(
      ui, id, area,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle | ImGuiButtonFlags_MouseButtonRight);
  const bool is_left = ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && !is_left) pan_with_pointer(camera, speed);
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.zoom_at_anchor(anchor, camera.get_zoom() * std::pow(zoom_per_notch, io.MouseWheel));
  }
  // Zero until the pointer first exceeds the drag threshold.
  const ImVec2 drag = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, ui.scale_px(3));
  const ImVec2 pan = ImGui::GetMouseDragDelta(ImGuiMouseButton_Right, ui.scale_px(3));
  return {.position = {},
          .is_hovered = ImGui::IsItemHovered(),
          .pressed = ImGui::IsItemActivated() && is_left,
          .held = ImGui::IsItemActive() && is_left && ImGui::IsMousePosValid(),
          .released = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left),
          .has_moved = drag.x != 0 || drag.y != 0,
          .double_clicked = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left),
          .opens_menu =
              ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Right) && pan.x == 0 && pan.y == 0};
}

bool is_under_pointer(const Ui& ui, ImVec2 position) {
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  return std::hypot(pointer.x - position.x, pointer.y - position.y) <= ui.scale_px(9);
}

void pan_with_pointer(Camera& camera, double speed) {
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  if (moved.x != 0 || moved.y != 0) camera.pan_view({moved.x * speed, moved.y * speed});
}

}  // namespace limen::gui
