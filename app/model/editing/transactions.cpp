#include "app/model/editing/transactions.hpp"

#include <algorithm>
#include <format>
#include <functional>

#include "app/io/units.hpp"
#include "app/model/editing/geometry_edits.hpp"

namespace limen::gui {
namespace {

void edit_all_documents(DocumentList& documents, const std::function<void(Document&)>& edit_document) {
  const int transaction_id = documents.make_transaction_id();
  for (Document& document : documents.get_documents()) {
    document.history.record_edits(document);
    edit_document(document);
    document.history.record_edits(document, transaction_id);
  }
}

std::vector<Document*> find_transaction_members(DocumentList& documents, int (History::*get_transaction_id)() const) {
  Document& current = *documents.get_current_document();
  current.history.record_edits(current);
  const int transaction_id = (current.history.*get_transaction_id)();
  if (transaction_id == 0) return {&current};
  // A document edited after the transaction is not a member, which preserves its later edits.
  std::vector<Document*> members;
  for (Document& document : documents.get_documents()) {
    if ((document.history.*get_transaction_id)() == transaction_id) members.push_back(&document);
  }
  return members;
}

void move_in_history(Document& document, void (History::*step)(Edits&)) {
  const std::string selected_layer = document.layers.get_selected_layer().name;
  (document.history.*step)(document);
  // Step ids are unique only within a layer.
  if (document.layers.get_selected_layer().name != selected_layer) document.inspected_step_id.reset();
}

}  // namespace

void copy_steps_to_all(DocumentList& documents, NoticeList& notices, SpatialPolicy policy) {
  const Document& source = *documents.get_current_document();
  edit_all_documents(documents, [&](Document& document) {
    if (&document == &source) return;
    replace_layers(document, transfer_layers(source.layers, document.layers, policy));
    if (source.perturbation) document.perturbation = source.perturbation;
  });
  notices.add_notice(Notice::Kind::success, std::format("All {} images now have these steps. Ctrl+Z undoes that.",
                                                        documents.get_documents().size()));
}

bool can_copy_pixel_size_to_all(const DocumentList& documents) {
  const Document& current = *documents.get_current_document();
  const PixelSize pixel_size = current.get_pixel_size();
  return (current.pixel_size_override || pixel_size != PixelSize{}) && documents.get_documents().size() > 1 &&
         !std::ranges::all_of(documents.get_documents(),
                              [&](const Document& other) { return other.has_pixel_size(pixel_size); });
}

void copy_pixel_size_to_all(DocumentList& documents, NoticeList& notices) {
  PixelSize pixel_size = documents.get_current_document()->get_pixel_size();
  pixel_size.depth.reset();
  edit_all_documents(documents, [&](Document& document) {
    if (!document.has_pixel_size(pixel_size)) document.set_pixel_size_override(pixel_size);
  });
  notices.add_notice(Notice::Kind::success,
                     std::format("All {} images now have a pixel size of {}. Ctrl+Z undoes that.",
                                 documents.get_documents().size(), format_pixel_size(pixel_size)));
}

void undo_transaction(DocumentList& documents, NoticeList& notices) {
  const std::vector<Document*> members = find_transaction_members(documents, &History::get_undo_transaction_id);
  for (Document* document : members) {
    // The restore removed these edits from their snapshot.
    if (document->history.get_current_entry().is_restored) documents.archive_edits(*document);
    move_in_history(*document, &History::undo_edit);
  }
  if (members.size() > 1)
    notices.add_notice(Notice::Kind::success, std::format("Undone for {} images.", members.size()));
}

void redo_transaction(DocumentList& documents, NoticeList& notices) {
  const std::vector<Document*> members = find_transaction_members(documents, &History::get_redo_transaction_id);
  for (Document* document : members) move_in_history(*document, &History::redo_edit);
  if (members.size() > 1)
    notices.add_notice(Notice::Kind::success, std::format("Redone for {} images.", members.size()));
}

}  // namespace limen::gui
