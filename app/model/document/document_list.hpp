#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "app/model/document/document.hpp"
#include "app/model/persistence/serialization.hpp"

namespace limen::gui {

/// The open images, the recently closed ones, and the edits that no open image has any more.
class DocumentList {
 public:
  std::span<Document> get_documents() { return documents_; }
  std::span<const Document> get_documents() const { return documents_; }
  /// Null if no image is open.
  Document* get_current_document() { return documents_.empty() ? nullptr : &documents_[current_index_]; }
  const Document* get_current_document() const { return documents_.empty() ? nullptr : &documents_[current_index_]; }
  size_t get_current_index() const { return current_index_; }
  /// Null if the image has been closed or reloaded.
  Document* find_document(const ImageSource& image);

  /// Appends the document, and invalidates references to the others.
  void add_document(Document document) { documents_.push_back(std::move(document)); }
  void select_document(size_t index);
  void close_document(size_t index);
  /// Archives their edits as close_document() does, but they cannot be reopened.
  void remove_documents(const std::function<bool(const Document&)>& is_removed);
  bool can_reopen() const { return !closed_documents_.empty(); }
  /// Selects the image that was closed last, with its edits and history. Returns whether it was not open already.
  bool reopen_document();

  /// Whether share_composite() would change anything.
  bool can_share_composite() const;
  /// Gives the current image's composite to every image that has the same channel names.
  void share_composite();

  /// See History::Entry::transaction_id.
  int make_transaction_id() { return ++transaction_count_; }

  /// The open images with their last recorded edits, then get_archived_images().
  SessionSnapshot make_snapshot() const;
  /// Whether make_snapshot() would return `snapshot`. It is cheap enough for each frame.
  bool matches_snapshot(const SessionSnapshot& snapshot) const;
  /// Gives `document` the stored edits as one undo entry, and archives newer edits that this replaces.
  void apply_stored_image(Document& document, const StoredImage& image, int transaction_id);

  /// The edits of closed images, and those that a restore or its undo replaced.
  std::span<const StoredImage> get_archived_images() const { return archived_images_; }
  void archive_edits(const Document& document);
  void discard_archived_images(std::span<const StoredImage> images);

 private:
  std::vector<Document> documents_;
  size_t current_index_ = 0;
  std::vector<Document> closed_documents_;
  std::vector<StoredImage> archived_images_;
  int transaction_count_ = 0;
};

}  // namespace limen::gui
