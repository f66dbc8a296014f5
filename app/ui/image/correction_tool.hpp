#pragma once

#include "app/ui/editor_context.hpp"
#include "app/ui/image/gesture.hpp"
#include "gpu/filters/manual/correction.hpp"

namespace limen::gui {

/// Deletes, merges, cuts, paints and erases the selected layer's objects.
class CorrectionTool {
 public:
  /// The choice of action and the brush's size, over the top of `area`.
  void draw_options(Ui& ui, const EditorContext& editor, const Rect& area);
  void handle_gesture(const Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                      const Gesture& gesture);
  /// The stroke in progress, and a mark for each earlier one.
  void draw_marks(const Ui& ui, const EditorContext& editor, const ImageTransform& transform) const;

 private:
  CorrectionKind kind_ = CorrectionKind::cut;
  /// On screen, at 96 DPI.
  float brush_radius_ = 8;
  /// Its points are on the displayed image.
  std::optional<Correction> draft_;
};

}  // namespace limen::gui
