#pragma once

#include "app/ui/editor_context.hpp"

// The selection of rows in the object table. A table of another result than the displayed one is ignored.
namespace limen::gui {

/// Selects `object` and brings it into view. Ctrl adds or removes it, and Shift selects the rows from the last one.
void select_row(const EditorContext& editor, const ObjectTable& table, uint32_t object);
/// Selects one object of the displayed result and brings it into view.
void select_and_reveal_object(const EditorContext& editor, uint32_t object);
/// Carries out ViewState::selects_all_rows and ViewState::copies_rows.
void apply_row_commands(const EditorContext& editor, const ObjectTable& table);

}  // namespace limen::gui
