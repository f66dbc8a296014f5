#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "app/model/persistence/serialization.hpp"

namespace limen::gui {

/// Stored work that is ready for DocumentLoader::restore_snapshot().
struct RestoreOffer {
  SessionSnapshot snapshot;
  /// The time of the newest edit in `snapshot`.
  EditTime edit_time;

  /// The file name of the current image if it is edited, or else of the image edited last.
  std::filesystem::path get_image_name() const;
};

/// The images that restoring `snapshot` opens, each path once. Closed images count only if no open image is edited.
RestoreOffer select_restorable_images(const SessionSnapshot& snapshot);

/// Finds the newest edits of each image among snapshots, which must outlive it.
class SnapshotCatalog {
 public:
  void add_snapshot(const SessionSnapshot& snapshot);

  /// For a session without open images: `snapshot`, with each image at its newest version.
  RestoreOffer make_snapshot_offer(const SessionSnapshot& snapshot) const;
  /// The stored edits that are newer than those of the open images in `session`, with the other images of the newest
  /// snapshot that holds one. Images whose `target_path` is in `dismissed_paths` cause no offer.
  std::optional<RestoreOffer> find_session_offer(const SessionSnapshot& session,
                                                 const std::unordered_set<std::string>& dismissed_paths) const;

 private:
  struct Version {
    const SessionSnapshot* snapshot;
    const StoredImage* image;
  };

  std::optional<Version> find_newest_version(const ImageLocation& location) const;

  /// By `target_path`.
  std::unordered_map<std::string, std::vector<Version>> versions_;
};

}  // namespace limen::gui
