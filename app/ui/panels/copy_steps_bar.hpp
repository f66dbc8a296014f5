#pragma once

#include "app/model/editing/transactions.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// At 96 DPI.
inline constexpr float copy_steps_bar_height = 44;

/// Draws "Use these steps for all images" below the steps. Requires a current image.
void draw_copy_steps_bar(Ui& ui, DocumentList& documents, NoticeList& notices, const Rect& area);

}  // namespace limen::gui
