#pragma once

#include "app/ui/panels/contact_sheet.hpp"

namespace limen::gui {

/// Cuts "Export all" off the right of `row`. It opens the choice of outputs, as it also does for
/// `context.state.opens_export`.
void draw_export_button(Ui& ui, const ContactSheetContext& context, Rect& row);

}  // namespace limen::gui
