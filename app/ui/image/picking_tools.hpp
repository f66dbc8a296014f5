#pragma once

#include <optional>

#include "app/ui/editor_context.hpp"
#include "app/ui/image/gesture.hpp"

// Tools that read the pixels under the pointer. They throw DeviceError.
namespace limen::gui {

/// Paints example strokes. Starts recipe fitting when a stroke ends and both positive and negative examples exist.
class Brush {
 public:
  void handle_gesture(const Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                      const Gesture& gesture);
  void draw_strokes(const Ui& ui, const EditorContext& editor, const ImageTransform& transform) const;

 private:
  /// The stroke in progress. It is added to the document when it ends, so that painting does not trigger recomputation.
  std::optional<Stroke> stroke_;
};

/// Sets an HSV range around the clicked colour. Dragging, or Shift, extends the range. If the layer has a
/// colour parameter, sets that instead; see ViewState::pipette_key.
void pick_colour(const EditorContext& editor, const Gesture& gesture);

/// Selects the object under the pointer, or none, and shows it in the table.
void select_object(const EditorContext& editor);

}  // namespace limen::gui
