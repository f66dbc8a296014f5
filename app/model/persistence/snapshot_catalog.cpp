#include "app/model/persistence/snapshot_catalog.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

/// Indices into `SessionSnapshot::images`, by `location.path`.
using ImageIndices = std::unordered_map<std::string, size_t>;

RestoreOffer make_offer(SessionSnapshot offered_snapshot) {
  const auto edit_time = std::ranges::max(offered_snapshot.images | std::views::transform(&StoredImage::edit_time));
  return {std::move(offered_snapshot), edit_time.value_or(EditTime())};
}

/// Replaces the image with the same path, or else appends it. Returns its index.
size_t insert_image(SessionSnapshot& offered_snapshot, ImageIndices& indices, const StoredImage& image) {
  const auto [entry, is_new] = indices.emplace(image.location.path, offered_snapshot.images.size());
  if (is_new) offered_snapshot.images.emplace_back();
  offered_snapshot.images[entry->second] = image;
  return entry->second;
}

}  // namespace

fs::path RestoreOffer::get_image_name() const {
  const StoredImage& current = snapshot.images[snapshot.current_index];
  const StoredImage& newest = *std::ranges::max_element(snapshot.images, {}, &StoredImage::edit_time);
  return (current.edit_time ? current : newest).location.path.filename();
}

RestoreOffer select_restorable_images(const SessionSnapshot& snapshot) {
  const bool has_open_edits = std::ranges::any_of(
      snapshot.images, [](const StoredImage& image) { return image.edit_time && !image.is_closed; });
  SessionSnapshot offered_snapshot;
  ImageIndices indices;
  for (const StoredImage& image : snapshot.images) {
    if (image.is_closed && (has_open_edits || !image.edit_time)) continue;
    const auto existing = indices.find(image.location.path);
    if (existing != indices.end() && offered_snapshot.images[existing->second].edit_time > image.edit_time) continue;
    const size_t index = insert_image(offered_snapshot, indices, image);
    if (image.is_closed || &image == &snapshot.images[snapshot.current_index]) offered_snapshot.current_index = index;
  }
  return offered_snapshot.images.empty() ? RestoreOffer{} : make_offer(std::move(offered_snapshot));
}

void SnapshotCatalog::add_snapshot(const SessionSnapshot& snapshot) {
  for (const StoredImage& image : snapshot.images) versions_[image.location.target_path].push_back({&snapshot, &image});
}

std::optional<SnapshotCatalog::Version> SnapshotCatalog::find_newest_version(const ImageLocation& location) const {
  const auto found = versions_.find(location.target_path.native());
  if (found == versions_.end()) return {};
  // A snapshot that lists `location` itself held any other link to the same file as a separate image.
  std::set<const SessionSnapshot*> snapshots_with_path;
  for (const auto& [snapshot, image] : found->second) {
    if (!image->is_closed && image->location.path == location.path) snapshots_with_path.insert(snapshot);
  }
  // A restore that could not read the ground truth leaves two versions with equal `edit_time`; prefer the one that has
  // it.
  const auto get_rank = [](const StoredImage* image) {
    return std::pair(image->edit_time, bool(image->edits->ground_truth));
  };
  std::optional<Version> newest;
  for (const Version& version : found->second) {
    if (!version.image->edit_time) continue;
    if (snapshots_with_path.contains(version.snapshot) && version.image->location.path != location.path) continue;
    if (!newest || get_rank(version.image) > get_rank(newest->image)) newest = version;
  }
  return newest;
}

RestoreOffer SnapshotCatalog::make_snapshot_offer(const SessionSnapshot& snapshot) const {
  RestoreOffer offer = select_restorable_images(snapshot);
  for (StoredImage& image : offer.snapshot.images) {
    const std::optional<Version> newest = find_newest_version(image.location);
    // An unedited image keeps the snapshot's recipe, unless it was edited after that snapshot.
    if (!newest || (!image.edit_time && newest->image->edit_time < offer.edit_time)) continue;
    const ImageLocation location = image.location;
    image = *newest->image;
    image.location = location;
  }
  return make_offer(std::move(offer.snapshot));
}

std::optional<RestoreOffer> SnapshotCatalog::find_session_offer(
    const SessionSnapshot& session, const std::unordered_set<std::string>& dismissed_paths) const {
  std::vector<std::pair<const StoredImage*, Version>> newer_versions;
  for (const StoredImage& open_image : session.images) {
    if (open_image.is_closed || dismissed_paths.contains(open_image.location.target_path.native())) continue;
    const std::optional<Version> version = find_newest_version(open_image.location);
    if (version && version->image->edit_time > open_image.edit_time) newer_versions.emplace_back(&open_image, *version);
  }
  if (newer_versions.empty()) return {};
  const auto get_edit_time = [](const auto& entry) { return entry.second.image->edit_time; };
  const Version newest = std::ranges::max(newer_versions, {}, get_edit_time).second;

  // A closed image is offered without the other images of its snapshot.
  SessionSnapshot offered_snapshot =
      newest.image->is_closed ? SessionSnapshot() : make_snapshot_offer(*newest.snapshot).snapshot;
  ImageIndices indices;
  for (size_t i = 0; i < offered_snapshot.images.size(); ++i)
    indices.emplace(offered_snapshot.images[i].location.path, i);
  std::unordered_set<std::string> open_paths;
  for (const StoredImage& image : session.images) {
    if (!image.is_closed) open_paths.insert(image.location.path);
  }
  for (const auto& [open_image, version] : newer_versions) {
    // A version that was stored under another link to the same file goes to the open image instead.
    if (const std::string& stored_path = version.image->location.path.native(); !open_paths.contains(stored_path)) {
      if (const auto alias = indices.extract(stored_path)) indices.emplace(open_image->location.path, alias.mapped());
    }
    StoredImage image = *version.image;
    image.location = open_image->location;
    const size_t index = insert_image(offered_snapshot, indices, image);
    if (open_image == newer_versions.front().first || open_image == &session.images[session.current_index]) {
      offered_snapshot.current_index = index;
    }
  }
  return make_offer(std::move(offered_snapshot));
}

}  // namespace limen::gui
