#pragma once

#include "app/model/editing/transactions.hpp"
#include "app/model/preview/preview.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// In window coordinates.
float compute_image_details_height(const Ui& ui, const DocumentList& documents);
/// The current image's size and format, with controls for its channel, plane and pixel size.
void draw_image_details(Ui& ui, DocumentList& documents, const Preview* preview, NoticeList& notices, const Rect& area);

}  // namespace limen::gui
