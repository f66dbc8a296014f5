#pragma once

#include "app/model/document/document_list.hpp"
#include "app/model/session/opening.hpp"
#include "app/model/tasks/notices.hpp"

// Other programs' regions and label images, as steps of open documents. Each outcome is reported as a notice.
namespace limen::gui {

/// Adds each region file to every layer of its images: the opened image whose name it starts with, or else all opened
/// images, or else the current one. The opened images must be among `documents`.
void add_opened_regions(const OpenResult& opened, DocumentList& documents, NoticeList& notices);

/// Adds and selects a layer with the objects of the label image at `path`.
void add_label_layer(Document& document, const std::filesystem::path& path, NoticeList& notices);

}  // namespace limen::gui
