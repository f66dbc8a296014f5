#pragma once

#include "app/ui/commands.hpp"
#include "app/ui/view_state.hpp"

namespace limen::gui {

/// The tools, in a column beside the image.
void draw_tool_rail(Ui& ui, const CommandDispatcher& commands, Tool current_tool, const Rect& area);

}  // namespace limen::gui
