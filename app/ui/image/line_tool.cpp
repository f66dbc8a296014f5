#include "app/ui/image/line_tool.hpp"

#include <array>
#include <cmath>
#include <format>

#include "app/ui/toolkit/paint.hpp"

namespace limen::gui {

void LineTool::handle_gesture(const Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                              const Gesture& gesture) {
  std::optional<LineSegment>& line = editor.state.line;
  if (editor.state.tool != Tool::line || !gesture.held) anchor_.reset();
  if (editor.state.tool != Tool::line) return;
  const bool is_on_start = line && is_under_pointer(ui, transform.convert_to_window(line->start));
  const bool is_on_end = line && is_under_pointer(ui, transform.convert_to_window(line->end));
  if (gesture.is_hovered && (is_on_start || is_on_end)) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (gesture.pressed) {
    is_start_anchored_ = is_on_end || !is_on_start;
    anchor_ = is_on_end ? line->start : is_on_start ? line->end : gesture.position;
  }
  if (!anchor_ || !gesture.has_moved) return;
  Point target = gesture.position;
  if (ImGui::GetIO().KeyShift) {
    const bool is_horizontal = std::abs(target.x - anchor_->x) >= std::abs(target.y - anchor_->y);
    target = is_horizontal ? Point{target.x, anchor_->y} : Point{anchor_->x, target.y};
  }
  if (target == *anchor_) return;
  line = is_start_anchored_ ? LineSegment{*anchor_, target} : LineSegment{target, *anchor_};
  editor.state.tab = Tab::profile;
}

void LineTool::draw_line_segment(Ui& ui, const EditorContext& editor, const ImageTransform& transform) {
  const std::optional<LineSegment>& line = editor.state.line;
  if (!line) return;
  const std::array ends{transform.convert_to_window(line->start), transform.convert_to_window(line->end)};
  draw_line(ui, ends, palette::accent);
  // Crossbars, so that the ends can be put exactly on those of a scale bar.
  const float length = std::max(std::hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y), 1e-3F);
  const ImVec2 normal{(ends[1].y - ends[0].y) / length * ui.scale_px(7),
                      (ends[0].x - ends[1].x) / length * ui.scale_px(7)};
  for (const ImVec2 end : ends) {
    draw_line(ui, std::array{ImVec2{end.x - normal.x, end.y - normal.y}, ImVec2{end.x + normal.x, end.y + normal.y}},
              palette::accent);
  }
  draw_image_label(ui, {(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2 - ui.scale_px(16)},
                   format_line_length(*line, editor.get_preview()->final_result.pixel_size));
}

std::string format_line_length(const LineSegment& line, const PixelSize& pixel_size) {
  return std::format("{:.5g} {}", line.compute_length(pixel_size), escape_non_printable(pixel_size.unit));
}

}  // namespace limen::gui
