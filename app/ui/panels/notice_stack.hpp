#pragma once

#include "app/model/tasks/notices.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// Draws the newest notices over the bottom of `area`.
void draw_notices(Ui& ui, NoticeList& notices, const Rect& area);

}  // namespace limen::gui
