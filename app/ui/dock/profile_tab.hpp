#pragma once

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// The length of ViewState::line, and the values along it with the threshold. Requires a line and a displayed image.
/// Throws DeviceError.
void draw_profile_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body);

}  // namespace limen::gui
