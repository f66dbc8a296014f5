#pragma once

#include "app/model/document/document.hpp"
#include "app/model/persistence/serialization.hpp"
#include "app/model/preview/preview.hpp"
#include "app/model/tasks/notices.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// The display settings, below `anchor`. `preview` may be null.
void draw_display_popup(Ui& ui, Document& document, const Preview* preview, Preferences& preferences,
                        NoticeList& notices, const Rect& anchor, bool opens);

}  // namespace limen::gui
