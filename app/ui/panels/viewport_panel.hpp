#pragma once

#include "app/render/image_renderer.hpp"
#include "app/ui/image/correction_tool.hpp"
#include "app/ui/image/image_menu.hpp"
#include "app/ui/image/line_tool.hpp"
#include "app/ui/image/object_numbers.hpp"
#include "app/ui/image/picking_tools.hpp"
#include "app/ui/image/region_tool.hpp"

namespace limen::gui {

/// Displays the current image: handles zooming, panning and the tools, and sets the renderers' scenes.
class ViewportPanel {
 public:
  /// Requires a displayed image. Throws DeviceError.
  void draw_panel(Ui& ui, const EditorContext& editor, ImageRenderer& renderer, ImageRenderer& original_renderer,
                  const Rect& area);

 private:
  void handle_input(Ui& ui, const EditorContext& editor, const ImageTransform& transform);
  bool drag_divider(const Ui& ui, const EditorContext& editor, const Rect& area, const Gesture& gesture);

  RegionTool regions_;
  Brush brush_;
  CorrectionTool corrections_;
  LineTool line_;
  ObjectNumbers numbers_;
  ImageMenu menu_;
  bool is_dragging_divider_ = false;
};

/// Draws a loading message, or the error if the image cannot be read.
void draw_placeholder(Ui& ui, const PreviewController& previews, const Rect& area);

}  // namespace limen::gui
