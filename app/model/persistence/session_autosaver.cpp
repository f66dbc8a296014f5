#include "app/model/persistence/session_autosaver.hpp"

#include <algorithm>
#include <format>
#include <stop_token>
#include <string>
#include <utility>

namespace limen::gui {
namespace {

constexpr size_t max_recent_path_count = 8;

}  // namespace

SessionAutosaver::SessionAutosaver(Session& session, std::filesystem::path directory)
    : session_(&session), state_directory_(std::move(directory), [&session](const std::string& text) {
        session.event_queue.post_callback(
            [&session, text] { session.notices.add_notice(Notice::Kind::warning, text); });
      }) {
  const Settings settings = state_directory_.load_settings();
  preferences_ = saved_preferences_ = settings.preferences;
  recent_paths_ = settings.recent_paths;
  post_io_task([this] { return load_snapshots(); });
}

SessionAutosaver::~SessionAutosaver() {
  post_io_task([this] {
    state_directory_.save_snapshot(saved_snapshot_);
    return [] {};
  });
}

void SessionAutosaver::save_changes() {
  save_snapshot();
  std::vector<std::filesystem::path> opened_paths = session_->loader.take_opened_paths();
  // Another session may have ended since the last scan.
  if (!opened_paths.empty()) post_io_task([this] { return load_snapshots(); });
  if (!opened_paths.empty() || preferences_ != saved_preferences_) save_settings(std::move(opened_paths));
}

void SessionAutosaver::save_snapshot() {
  if (session_->documents.matches_snapshot(saved_snapshot_) && restored_images_.empty()) return;
  saved_snapshot_ = session_->documents.make_snapshot();
  const std::span<const StoredImage> archived_images = session_->documents.get_archived_images();
  if (!std::ranges::equal(archived_images, archived_snapshot_.images, {}, &StoredImage::edits, &StoredImage::edits)) {
    archived_snapshot_.images.assign_range(archived_images);
    rebuild_catalog();
  }
  // An image that is closed and opened again gets a new offer.
  std::unordered_set<std::string> dismissed_open_paths;
  for (const Document& document : session_->documents.get_documents()) {
    dismissed_open_paths.insert(dismissed_paths_.extract(document.location.target_path.native()));
  }
  dismissed_paths_ = std::move(dismissed_open_paths);
  if (std::ranges::any_of(session_->documents.get_documents(), &Document::is_edited)) offers_newest_snapshot_ = false;
  update_offer();

  post_io_task([this, snapshot = saved_snapshot_, restored = std::exchange(restored_images_, {}),
                write_id = ++latest_write_id_] -> std::function<void()> {
    if (write_id == latest_write_id_ || !restored.empty()) state_directory_.save_snapshot(snapshot);
    if (restored.empty()) return [] {};
    state_directory_.remove_versions(restored, /*keeps_images=*/true);
    return load_snapshots();
  });
}

std::function<void()> SessionAutosaver::load_snapshots() {
  return [this, recoverable_sessions = state_directory_.load_recoverable_sessions()] {
    recoverable_sessions_ = recoverable_sessions;
    rebuild_catalog();
    update_offer();
  };
}

void SessionAutosaver::save_settings(std::vector<std::filesystem::path> opened_paths) {
  const bool preferences_changed = std::exchange(saved_preferences_, preferences_) != preferences_;
  opened_paths.resize(std::min(opened_paths.size(), max_recent_path_count));
  post_io_task([this, opened_paths = std::move(opened_paths), preferences_changed, preferences = preferences_] {
    const Settings settings = state_directory_.update_settings([&](Settings& stored) {
      if (preferences_changed) stored.preferences = preferences;
      std::erase_if(stored.recent_paths, [&](const auto& path) { return std::ranges::contains(opened_paths, path); });
      stored.recent_paths.insert_range(stored.recent_paths.begin(), opened_paths);
      stored.recent_paths.resize(std::min(stored.recent_paths.size(), max_recent_path_count));
    });
    return [this, recent_paths = settings.recent_paths] { recent_paths_ = recent_paths; };
  });
}

void SessionAutosaver::rebuild_catalog() {
  catalog_ = {};
  for (const RecoverableSession& recoverable : recoverable_sessions_) catalog_.add_snapshot(recoverable.snapshot);
  catalog_.add_snapshot(archived_snapshot_);
}

void SessionAutosaver::update_offer() {
  if (session_->documents.get_current_document()) {
    offer_ = catalog_.find_session_offer(saved_snapshot_, dismissed_paths_);
  } else if (offers_newest_snapshot_ && !recoverable_sessions_.empty()) {
    offer_ = catalog_.make_snapshot_offer(recoverable_sessions_.front().snapshot);
  } else {
    offer_.reset();
  }
}

void SessionAutosaver::dismiss_images(std::span<const StoredImage> images) {
  for (const StoredImage& image : images) {
    if (image.edit_time) dismissed_paths_.insert(image.location.target_path);
  }
  offers_newest_snapshot_ = false;
  update_offer();
}

void SessionAutosaver::start_restore(SessionSnapshot snapshot, RestoreMode mode) {
  dismiss_images(snapshot.images);
  session_->loader.restore_snapshot(std::move(snapshot), mode, [this](const std::vector<StoredImage>& images) {
    restored_images_.append_range(images);
    dismiss_images(images);
  });
}

void SessionAutosaver::restore_session(size_t index) {
  start_restore(select_restorable_images(recoverable_sessions_[index].snapshot).snapshot, RestoreMode::replace_newer);
}

void SessionAutosaver::restore_offer() { start_restore(offer_->snapshot, RestoreMode::keep_newer); }

void SessionAutosaver::dismiss_offer() {
  // Dismissing the offer while no image is open must not suppress offers for images opened later.
  dismiss_images(session_->documents.get_current_document() ? std::span(offer_->snapshot.images)
                                                            : std::span<StoredImage>());
}

void SessionAutosaver::discard_offer() {
  const SessionSnapshot snapshot = offer_->snapshot;
  session_->documents.discard_archived_images(snapshot.images);
  dismiss_images(snapshot.images);
  std::vector<StoredImage> closed_images = snapshot.images;
  for (const Document& document : session_->documents.get_documents()) {
    std::erase_if(closed_images, [&](const StoredImage& image) {
      return image.location.target_path == document.location.target_path;
    });
  }
  post_io_task([this, snapshot, closed_images] {
    state_directory_.remove_versions(snapshot.images, /*keeps_images=*/false);
    state_directory_.remove_pasted_images(closed_images);
    return load_snapshots();
  });
}

void SessionAutosaver::post_io_task(std::function<std::function<void()>()> task) {
  ++pending_task_count_;
  io_queue_.post_task([this, task = std::move(task)](const std::stop_token&) {
    std::function<void()> completion;
    try {
      completion = task();
    } catch (const std::exception& error) {
      completion = [this, text = std::format("Your work is not being kept for next time. {}", error.what())] {
        if (!std::exchange(has_warned_, true)) session_->notices.add_notice(Notice::Kind::warning, text);
      };
    }
    session_->event_queue.post_callback([this, completion] {
      --pending_task_count_;
      completion();
    });
  });
}

}  // namespace limen::gui
