#pragma once

#include "app/ui/editor_context.hpp"
#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {

/// The lines at the end of a card with what the step adds to the summary. `step_index` is that of a step that has run
/// in the layer's preview.
void draw_step_numbers(Ui& ui, Column& column, const EditorContext& editor, size_t step_index);

}  // namespace limen::gui
