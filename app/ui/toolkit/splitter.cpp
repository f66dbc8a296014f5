#include "app/ui/toolkit/splitter.hpp"

#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {

void draw_splitter(Ui& ui, const std::string& id, const Rect& panel, Edge edge, int& stored_length) {
  const float x = edge == Edge::left ? panel.left : panel.right;
  const Rect line =
      edge == Edge::top ? Rect{panel.left, panel.top, panel.right, panel.top} : Rect{x, panel.top, x, panel.bottom};
  const auto widen_line = [&](float margin) {
    return edge == Edge::top ? line.make_inset(0, -ui.scale_px(margin)) : line.make_inset(-ui.scale_px(margin), 0);
  };
  const Panel window(id.c_str(), widen_line(3), palette::none, Panel::Level::floating);
  add_hit_area(ui, id, widen_line(3));
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(edge == Edge::top ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
  fill_rect(widen_line(1), palette::accent);
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) stored_length = 0;
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated() || (io.MouseDelta.x == 0 && io.MouseDelta.y == 0)) return;
  const float length = edge == Edge::top    ? panel.bottom - io.MousePos.y
                       : edge == Edge::left ? panel.right - io.MousePos.x
                                            : io.MousePos.x - panel.left;
  stored_length = std::max(int(std::lround(length / ui.scale)), 1);
  ui.schedule_redraw(0);
}

float resolve_panel_length(const Ui& ui, int stored_length, float default_length, float min_length, float max_length) {
  const float length = stored_length > 0 ? ui.scale_px(float(stored_length)) : default_length;
  return std::max(std::min(length, max_length), min_length);
}

}  // namespace limen::gui
