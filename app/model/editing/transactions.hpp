#pragma once

#include "app/model/document/document_list.hpp"
#include "app/model/editing/step_transfer.hpp"
#include "app/model/tasks/notices.hpp"

// Edits that may change several images in one undo entry. All need a current document.
namespace limen::gui {

void copy_steps_to_all(DocumentList& documents, NoticeList& notices, SpatialPolicy policy = SpatialPolicy::keep_target);
/// Whether the current image has a pixel size that another open image lacks.
bool can_copy_pixel_size_to_all(const DocumentList& documents);
void copy_pixel_size_to_all(DocumentList& documents, NoticeList& notices);

/// Undo and redo act on the current image and on all other images in the same transaction.
void undo_transaction(DocumentList& documents, NoticeList& notices);
void redo_transaction(DocumentList& documents, NoticeList& notices);

}  // namespace limen::gui
