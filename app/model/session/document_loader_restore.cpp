// The part of DocumentLoader that restores a stored snapshot.

#include <algorithm>
#include <set>

#include "app/model/session/document_loader.hpp"

namespace limen::gui {

void DocumentLoader::restore_snapshot(SessionSnapshot snapshot, RestoreMode mode,
                                      std::function<void(std::vector<StoredImage>)> on_restored) {
  run_read_task("Opening…", [this, mode, snapshot = std::move(snapshot),
                             on_restored = std::move(on_restored)](const std::stop_token& stop) {
    std::vector<LoadedImage> loaded_images;
    std::vector<std::string> errors;
    for (const StoredImage& image : snapshot.images) {
      if (stop.stop_requested()) break;
      try {
        const std::filesystem::path& path = image.location.path;
        const auto sample = std::ranges::find(get_samples(), path.native(), &Sample::file_name);
        const auto file =
            image.group
                ? open_group_image(*image.group, errors)
                : std::make_shared<const ImageFile>(sample == get_samples().end() ? path : extract_sample(*sample));
        LoadedImage& loaded = loaded_images.emplace_back(file, image);
        if (const std::shared_ptr<const GroundTruth>& ground_truth = image.edits->ground_truth) {
          // If the mask cannot be read, the image opens without it and the stored version stays.
          const auto edits = std::make_shared<Edits>(*image.edits);
          edits->ground_truth = nullptr;
          loaded.image.edits = edits;
          edits->ground_truth = std::make_shared<const GroundTruth>(read_ground_truth(
              ground_truth->path, ground_truth->plane, file->get_info().size, ground_truth->is_inverted));
        }
        loaded.is_complete = true;
      } catch (const Error& error) {
        errors.emplace_back(error.what());
      }
    }
    return [=, this, current_path = snapshot.images[snapshot.current_index].location.path] {
      for (const std::string& error : errors) notices_->add_notice(Notice::Kind::error, error);
      on_restored(add_loaded_images(loaded_images, mode, current_path));
    };
  });
}

std::vector<StoredImage> DocumentLoader::add_loaded_images(std::span<const LoadedImage> loaded_images, RestoreMode mode,
                                                           const std::filesystem::path& current_path) {
  // An image opened through a symbolic link receives the stored edits of the link's target, and vice versa.
  std::set<std::filesystem::path> stored_paths;
  for (const LoadedImage& loaded : loaded_images) stored_paths.insert(loaded.image.location.path);
  DocumentIndices indices = index_documents();
  DocumentIndices alias_indices;
  for (size_t i = 0; i < documents_->get_documents().size(); ++i) {
    const ImageLocation& location = documents_->get_documents()[i].location;
    if (!stored_paths.contains(location.path)) alias_indices.emplace(location.target_path, i);
  }

  const size_t open_count = documents_->get_documents().size();
  const int transaction_id = documents_->make_transaction_id();
  std::vector<StoredImage> restored_images;
  for (const auto& [file, image, is_complete] : loaded_images) {
    const auto alias = indices.contains(image.location.path) ? DocumentIndices::node_type()
                                                             : alias_indices.extract(image.location.target_path);
    // An open group may have gained a file that the stored one lacked.
    const bool is_open_group = image.group && indices.contains(image.location.path);
    const size_t index = alias           ? alias.mapped()
                         : is_open_group ? indices.at(image.location.path)
                                         : insert_document(file, image.location, *image.edits, indices);
    Document& document = documents_->get_documents()[index];
    if (image.location.path == current_path) documents_->select_document(index);
    if (index >= open_count) {
      document.history = History(document, image.edit_time);
    } else if (mode == RestoreMode::keep_newer && document.history.get_current_entry().edit_time > image.edit_time) {
      continue;
    } else {
      documents_->apply_stored_image(document, image, transaction_id);
    }
    document.adopt_composite(image.composite);
    document.needs_initial_plane = false;
    document.plane = std::clamp(image.plane, 0, document.get_info().get_plane_count() - 1);
    if (!is_complete) continue;
    documents_->discard_archived_images({&image, 1});
    restored_images.push_back(image);
  }
  return restored_images;
}

}  // namespace limen::gui
