#pragma once

#include <string_view>
#include <vector>

#include "app/ui/editor_context.hpp"
#include "app/ui/toolkit/layout.hpp"

// The controls of parameters with Role::colour.
namespace limen::gui {

std::vector<std::string_view> get_colour_keys(const Step& step);

/// Adds a text box, a swatch and a pipette button to `column` for each colour parameter of `step`.
void edit_colour_fields(Ui& ui, Column& column, const EditorContext& editor, Step& step);

/// Sets ViewState::pipette_key to the selected layer's first colour parameter, unless another is being picked.
void update_pipette_key(const EditorContext& editor);

}  // namespace limen::gui
