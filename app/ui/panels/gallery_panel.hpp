#pragma once

#include "app/render/image_renderer.hpp"
#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// Draws every threshold method in a grid that replaces the image and shares its zoom and pan. A click applies a
/// method. Requires a displayed image. Throws DeviceError.
void draw_gallery(Ui& ui, const EditorContext& editor, ImageRenderer& renderer, const Rect& area);

}  // namespace limen::gui
