#include "app/model/document/document_list.hpp"

#include <algorithm>

namespace limen::gui {
namespace {

StoredImage make_stored_image(const Document& document) {
  const History::Entry& entry = document.history.get_current_entry();
  return {document.location,         document.plane,    entry.edits, entry.edit_time, false,
          document.get_info().group, document.composite};
}

bool has_same_channels(const Document& a, const Document& b) {
  return a.get_info().channel_names == b.get_info().channel_names && a.get_info().is_rgb == b.get_info().is_rgb;
}

}  // namespace

Document* DocumentList::find_document(const ImageSource& image) {
  const auto get_image_id = [](const Document& document) { return document.file->get_id(); };
  const auto found = std::ranges::find(documents_, image.get_id(), get_image_id);
  return found == documents_.end() ? nullptr : &*found;
}

void DocumentList::select_document(size_t index) {
  if (index >= documents_.size() || index == current_index_) return;
  // A drag may be in progress.
  Document& previous = documents_[current_index_];
  previous.history.record_edits(previous);
  current_index_ = index;
}

void DocumentList::close_document(size_t index) {
  constexpr size_t max_closed_count = 50;
  Document& document = documents_[index];
  document.history.record_edits(document);
  archive_edits(document);
  if (closed_documents_.size() == max_closed_count) closed_documents_.erase(closed_documents_.begin());
  closed_documents_.push_back(std::move(document));
  documents_.erase(documents_.begin() + std::ptrdiff_t(index));
  if (current_index_ > 0 && (current_index_ > index || current_index_ == documents_.size())) --current_index_;
}

void DocumentList::remove_documents(const std::function<bool(const Document&)>& is_removed) {
  std::vector<Document> remaining;
  size_t new_current_index = 0;
  for (size_t index = 0; index < documents_.size(); ++index) {
    Document& document = documents_[index];
    if (is_removed(document)) {
      document.history.record_edits(document);
      archive_edits(document);
      continue;
    }
    if (index <= current_index_) new_current_index = remaining.size();
    remaining.push_back(std::move(document));
  }
  documents_ = std::move(remaining);
  current_index_ = new_current_index;
}

bool DocumentList::can_share_composite() const {
  const Document& current = documents_[current_index_];
  return std::ranges::any_of(documents_, [&](const Document& document) {
    return has_same_channels(document, current) && document.composite != current.composite;
  });
}

void DocumentList::share_composite() {
  const Document& current = documents_[current_index_];
  for (Document& document : documents_) {
    if (has_same_channels(document, current)) document.composite = current.composite;
  }
}

bool DocumentList::reopen_document() {
  Document closed = std::move(closed_documents_.back());
  closed_documents_.pop_back();
  const StoredImage image = make_stored_image(closed);
  discard_archived_images({&image, 1});
  const auto has_same_path = [&](const Document& document) { return document.location.path == image.location.path; };
  const auto index = size_t(std::ranges::find_if(documents_, has_same_path) - documents_.begin());
  const bool is_new = index == documents_.size();
  if (is_new) {
    add_document(std::move(closed));
  } else if (image.edit_time) {
    apply_stored_image(documents_[index], image, 0);
  }
  select_document(index);
  return is_new;
}

SessionSnapshot DocumentList::make_snapshot() const {
  SessionSnapshot snapshot{{}, current_index_};
  snapshot.images.reserve(documents_.size() + archived_images_.size());
  for (const Document& document : documents_) snapshot.images.push_back(make_stored_image(document));
  snapshot.images.append_range(archived_images_);
  return snapshot;
}

bool DocumentList::matches_snapshot(const SessionSnapshot& snapshot) const {
  const auto is_same_image = [](const Document& document, const StoredImage& image) {
    return document.history.get_current_edits() == image.edits && document.plane == image.plane && !image.is_closed &&
           document.location.path.native() == image.location.path.native() &&
           document.get_info().group == image.group && document.composite == image.composite;
  };
  const std::span images(snapshot.images);
  if (snapshot.current_index != current_index_ || images.size() != documents_.size() + archived_images_.size())
    return false;
  return std::ranges::equal(documents_, images.first(documents_.size()), is_same_image) &&
         std::ranges::equal(archived_images_, images.subspan(documents_.size()), {}, &StoredImage::edits,
                            &StoredImage::edits);
}

void DocumentList::apply_stored_image(Document& document, const StoredImage& image, int transaction_id) {
  document.history.record_edits(document);
  if (!image.edit_time && document.is_edited()) return;
  if (document.history.get_current_entry().edit_time > image.edit_time) archive_edits(document);
  static_cast<Edits&>(document) = *image.edits;
  document.history.push_entry({image.edits, image.edit_time, transaction_id, /*is_restored=*/true});
  document.inspected_step_id.reset();
}

void DocumentList::archive_edits(const Document& document) {
  if (!document.is_edited()) return;
  StoredImage image = make_stored_image(document);
  image.is_closed = true;
  std::erase_if(archived_images_, [&](const StoredImage& archived) {
    return archived.location.path == image.location.path && archived.edit_time <= image.edit_time;
  });
  archived_images_.push_back(std::move(image));
}

void DocumentList::discard_archived_images(std::span<const StoredImage> images) {
  std::erase_if(archived_images_, [&](const StoredImage& archived) {
    return std::ranges::any_of(images, [&](const StoredImage& image) { return image.is_same_version(archived); });
  });
}

}  // namespace limen::gui
