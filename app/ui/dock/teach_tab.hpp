#pragma once

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// Draws the controls for examples, and the mask's accuracy on them. Requires a displayed image. Throws DeviceError.
void draw_teach_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body);

}  // namespace limen::gui
