#pragma once

#include "app/model/editing/class_limits.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// Offers the columns of `table`, those about other layers and intensities first. Returns the name chosen, which is
/// empty for "none", an item only if `allows_none`.
std::optional<std::string> draw_column_dropdown(Ui& ui, const std::string& id, const Rect& box, std::string_view label,
                                                const TablePreview& table, bool allows_none, std::string_view help);

/// The dropdown of a step's parameter with Role::column.
void edit_limit_column(Ui& ui, const std::string& id, const Rect& box, Step& step, const Field& field,
                       const TablePreview& table);

}  // namespace limen::gui
