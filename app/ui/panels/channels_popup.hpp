#pragma once

#include "app/model/document/document_list.hpp"
#include "app/model/preview/preview.hpp"
#include "app/model/tasks/notices.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// A button in `box` that opens the composite's settings of the current image. `preview` may be null.
void draw_channels_button(Ui& ui, DocumentList& documents, const Preview* preview, NoticeList& notices,
                          const Rect& box);

}  // namespace limen::gui
