#pragma once

#include "app/recipe_io/presets.hpp"
#include "app/ui/editor_context.hpp"

// Edits that both the steps panel and the command palette make.
namespace limen::gui {

/// Reports a step that cannot be added as a notice.
void add_chosen_step(const EditorContext& editor, const Step& chosen_step);

bool is_colour_preset(const Preset& preset);
bool can_apply_preset(const Document& document, const Preset& preset);
void apply_chosen_preset(const EditorContext& editor, const Preset& preset);

}  // namespace limen::gui
