#include "app/ui/image/region_drawing.hpp"

#include <cmath>

#include "app/ui/toolkit/paint.hpp"

namespace limen::gui {
namespace {

bool is_overlapping_area(const Rect& box, const Rect& area) {
  return box.left <= area.right && box.right >= area.left && box.top <= area.bottom && box.bottom >= area.top;
}

/// Omits the vertices that would look the same as their predecessor, and the segments outside the view.
void draw_ring(const Ui& ui, const ImageTransform& transform, const Vertices::Ring& ring, ImU32 colour) {
  // The vertices of one polyline must have 16-bit indices.
  constexpr size_t max_line_length = 4096;
  const float min_distance = ring.size() > 16 ? 2 : 0.25F;
  const Rect view = transform.area.make_inset(-ui.scale_px(4), -ui.scale_px(4));
  std::vector<ImVec2> line{transform.convert_to_window({ring.back().x, ring.back().y})};
  bool is_whole = true;
  for (const auto [x, y] : ring) {
    const ImVec2 previous = line.back();
    const ImVec2 point = transform.convert_to_window({x, y});
    if (std::max(std::abs(point.x - previous.x), std::abs(point.y - previous.y)) < min_distance) continue;
    const bool is_visible = is_overlapping_area({std::min(previous.x, point.x), std::min(previous.y, point.y),
                                                 std::max(previous.x, point.x), std::max(previous.y, point.y)},
                                                view);
    if (is_visible) line.push_back(point);
    if (is_visible && line.size() < max_line_length) continue;
    draw_line(ui, line, colour);
    line = {point};
    is_whole = false;
  }
  if (is_whole && line.size() > 2) line.pop_back();
  draw_line(ui, line, colour, is_whole);
}

}  // namespace

Rect get_window_bounds(const ImageTransform& transform, const Vertices& polygon) {
  const ImVec2 min_corner = transform.convert_to_window({polygon.get_min_corner().x, polygon.get_min_corner().y});
  const ImVec2 max_corner = transform.convert_to_window({polygon.get_max_corner().x, polygon.get_max_corner().y});
  return {min_corner.x, min_corner.y, max_corner.x, max_corner.y};
}

void draw_region_shape(const Ui& ui, const ImageTransform& transform, const Step& region) {
  const Vertices polygon = compute_region_outline(region, transform.image_size);
  if (!is_overlapping_area(get_window_bounds(transform, polygon), transform.area)) return;
  const bool is_excluded = is_exclusion_region(region);
  for (const Vertices::Ring& ring : polygon.get_rings())
    draw_ring(ui, transform, ring, is_excluded ? palette::false_positive : palette::accent);
}

std::vector<ControlPoint> get_shown_control_points(const Ui& ui, const ImageTransform& transform, const Step& region,
                                                   size_t step_count) {
  constexpr size_t max_detailed_step_count = 12;
  if (step_count > max_detailed_step_count) {
    const Rect bounds = get_window_bounds(transform, compute_region_outline(region, transform.image_size))
                            .make_inset(-ui.scale_px(10), -ui.scale_px(10));
    if (!ImGui::IsMouseHoveringRect(bounds.get_min_corner(), bounds.get_max_corner())) return {};
  }
  std::vector<ControlPoint> points = get_control_points(region, transform.image_size);
  constexpr size_t max_sparse_point_count = 32;
  if (points.size() <= max_sparse_point_count) return points;
  // Those of a traced outline would hide it, so each appears once the zoom separates it from its neighbours.
  const auto is_near_next = [&](size_t index) {
    const Point a = points[index].position;
    const Point b = points[index + 1].position;
    return std::hypot(b.x - a.x, b.y - a.y) * transform.get_scale() < ui.scale_px(10);
  };
  std::vector<ControlPoint> shown_points;
  for (size_t index = 0; index + 1 < points.size(); ++index) {
    if (!is_near_next(index) && (index == 0 || !is_near_next(index - 1))) shown_points.push_back(points[index]);
  }
  shown_points.push_back(points.back());
  return shown_points;
}

}  // namespace limen::gui
