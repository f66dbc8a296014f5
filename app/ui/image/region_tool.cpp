#include "app/ui/image/region_tool.hpp"

#include <cmath>
#include <utility>

#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/step_transfer.hpp"
#include "app/ui/image/region_drawing.hpp"
#include "app/ui/toolkit/paint.hpp"
#include "gpu/filters/region/regions.hpp"

namespace limen::gui {
namespace {

void draw_control_point(const Ui& ui, ImVec2 centre, float radius, bool is_solid) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const bool is_highlighted = ImGui::IsWindowHovered() && is_under_pointer(ui, centre);
  canvas.AddCircleFilled(centre, ui.scale_px(radius + (is_highlighted ? 3 : 1.5F)), palette::canvas);
  canvas.AddCircleFilled(centre, ui.scale_px(radius + (is_highlighted ? 1.5F : 0)),
                         is_solid ? palette::text : palette::accent);
}

}  // namespace

bool RegionTool::handle_gesture(Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                                const Gesture& gesture) {
  const SharedRegionScope region_scope(editor.document.layers);
  StepList& steps = editor.document.get_steps();
  if (std::exchange(tool_, editor.state.tool) != editor.state.tool) {
    corners_.clear();
    draft_.reset();
  }
  if (tool_ == Tool::pan) return edit_regions(ui, steps, transform, gesture);
  if (tool_ > Tool::crop) return false;

  const bool finished =
      tool_ == Tool::polygon ? update_polygon_draft(ui, transform, gesture) : update_box_draft(tool_, gesture);
  if (draft_ && tool_ != Tool::crop) {
    set_role_value(*draft_, Role::region_mode,
                   double(ImGui::GetIO().KeyCtrl ? RegionMode::exclude : RegionMode::include));
  }
  if (!finished) return true;
  if (tool_ == Tool::crop) {
    const Vertices box = compute_region_outline(*draft_, transform.image_size);
    crop_document(editor.document, transform.image_size, {box.get_min_corner().x, box.get_min_corner().y},
                  {box.get_max_corner().x, box.get_max_corner().y});
  } else {
    steps.add_step(*draft_);
    steps.name_regions();
  }
  editor.state.tool = Tool::pan;
  return true;
}

bool RegionTool::edit_regions(const Ui& ui, StepList& steps, const ImageTransform& transform, const Gesture& gesture) {
  const bool was_dragging = drag_.has_value();
  if (!gesture.held) drag_.reset();
  for (StepEntry& step : steps.get_entries()) {
    if (drag_ && drag_->step_id == step.id && gesture.has_moved) {
      step.filter =
          drag_control_point(drag_->initial_step, transform.image_size, drag_->control_point, gesture.position);
    }
    if (!step.is_enabled || !gesture.is_hovered) continue;
    for (const ControlPoint& control_point :
         get_shown_control_points(ui, transform, step.filter, steps.get_entries().size())) {
      if (!is_under_pointer(ui, transform.convert_to_window(control_point.position))) continue;
      ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
      if (gesture.pressed && (!drag_ || control_point.kind == ControlPoint::Kind::corner))
        drag_ = {step.id, step.filter, control_point};
    }
  }
  return was_dragging || drag_;
}

bool RegionTool::update_box_draft(Tool tool, const Gesture& gesture) {
  if (gesture.pressed) corners_ = {gesture.position};
  if (gesture.held && gesture.has_moved && !corners_.empty()) {
    const Step shape = tool == Tool::ellipse ? Step(Ellipse()) : Step(Rectangle());
    draft_ = make_box_region(shape, corners_[0], gesture.position, ImGui::GetIO().KeyShift);
  }
  return gesture.released && draft_;
}

bool RegionTool::update_polygon_draft(const Ui& ui, const ImageTransform& transform, const Gesture& gesture) {
  const auto is_corner_hovered = [&](const Point& corner) {
    return is_under_pointer(ui, transform.convert_to_window(corner));
  };
  const bool can_close = corners_.size() >= 3;
  const bool is_on_endpoint =
      !corners_.empty() && (is_corner_hovered(corners_.front()) || is_corner_hovered(corners_.back()));
  const bool closes = can_close && (ui.enter_pressed || (gesture.released && !gesture.has_moved && is_on_endpoint));
  if (gesture.released && !is_on_endpoint) corners_.push_back(gesture.position);

  std::vector<Point> draft_vertices = corners_;
  if (!closes && gesture.is_hovered && !draft_vertices.empty()) draft_vertices.push_back(gesture.position);
  draft_ = make_polygon_region(draft_vertices);
  return closes || corners_.size() == max_editable_vertex_count;
}

void RegionTool::draw_regions(Ui& ui, const EditorContext& editor, const ImageTransform& transform) const {
  if (editor.state.tool == tool_ && draft_) draw_region_shape(ui, transform, *draft_);
  if (editor.state.tool == Tool::polygon) {
    for (const Point corner : corners_) draw_control_point(ui, transform.convert_to_window(corner), 3.5F, true);
  }
  for (const StepEntry& step : editor.document.get_steps().get_entries()) {
    if (!step.is_enabled || get_step_family(step.filter) != Family::region) continue;
    draw_region_shape(ui, transform, step.filter);
    if (editor.state.tool != Tool::pan) continue;
    for (const ControlPoint& control_point :
         get_shown_control_points(ui, transform, step.filter, editor.document.get_steps().get_entries().size())) {
      draw_control_point(
          ui, transform.convert_to_window(control_point.position),
          control_point.kind == ControlPoint::Kind::centre ? 5 : 3.5F,
          control_point.kind != ControlPoint::Kind::edge || !find_role_field(step.filter, Role::vertices));
    }
  }
}

}  // namespace limen::gui
