#pragma once

#include <optional>
#include <vector>

#include "app/model/editing/region_shape.hpp"
#include "app/ui/editor_context.hpp"
#include "app/ui/image/gesture.hpp"

namespace limen::gui {

/// Creates regions with the three shape tools, and edits existing regions by their control points.
class RegionTool {
 public:
  /// Returns whether it consumed `gesture`.
  bool handle_gesture(Ui& ui, const EditorContext& editor, const ImageTransform& transform, const Gesture& gesture);
  void draw_regions(Ui& ui, const EditorContext& editor, const ImageTransform& transform) const;

 private:
  struct DragState {
    int step_id;
    Step initial_step;
    ControlPoint control_point;
  };

  bool edit_regions(const Ui& ui, StepList& steps, const ImageTransform& transform, const Gesture& gesture);
  /// These return whether `draft_` is complete.
  bool update_box_draft(Tool tool, const Gesture& gesture);
  bool update_polygon_draft(const Ui& ui, const ImageTransform& transform, const Gesture& gesture);

  /// The tool that created `corners_`.
  Tool tool_ = Tool::pan;
  std::vector<Point> corners_;
  std::optional<Step> draft_;
  std::optional<DragState> drag_;
};

}  // namespace limen::gui
