#pragma once

#include <optional>

#include "app/ui/editor_context.hpp"
#include "app/ui/image/gesture.hpp"

namespace limen::gui {

/// Draws and edits ViewState::line.
class LineTool {
 public:
  /// A drag draws a new line, or moves the end under the pointer.
  void handle_gesture(const Ui& ui, const EditorContext& editor, const ImageTransform& transform,
                      const Gesture& gesture);
  static void draw_line_segment(Ui& ui, const EditorContext& editor, const ImageTransform& transform);

 private:
  /// During a drag: the end that stays, and whether it is the line's start.
  std::optional<Point> anchor_;
  bool is_start_anchored_ = true;
};

/// Such as "12.3 µm".
std::string format_line_length(const LineSegment& line, const PixelSize& pixel_size);

}  // namespace limen::gui
