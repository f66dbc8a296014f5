#pragma once

#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// A pop-up below `anchor` with every key and mouse gesture. It opens if `should_open` is set, and clears that.
void draw_shortcut_list(Ui& ui, bool& should_open, const Rect& anchor);

}  // namespace limen::gui
