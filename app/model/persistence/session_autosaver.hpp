#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "app/model/persistence/snapshot_catalog.hpp"
#include "app/model/persistence/state_directory.hpp"
#include "app/model/session/session.hpp"

namespace limen::gui {

/// Saves the session snapshot, recent paths and preferences in the background, and offers to restore the snapshots of
/// ended sessions. UI thread only.
class SessionAutosaver {
 public:
  SessionAutosaver(Session& session, std::filesystem::path directory);
  SessionAutosaver(const SessionAutosaver&) = delete;
  SessionAutosaver& operator=(const SessionAutosaver&) = delete;
  /// Saves the snapshot again: the last write may have failed, or, without file locks, another process may have removed
  /// the file.
  ~SessionAutosaver();

  /// Writes whatever has changed. Call after each frame.
  void save_changes();
  /// Whether a read or write is pending.
  bool is_busy() const { return pending_task_count_ > 0; }

  std::filesystem::path get_pasted_image_directory() const { return state_directory_.get_pasted_image_directory(); }
  Preferences& get_preferences() { return preferences_; }
  std::span<const std::filesystem::path> get_recent_paths() const { return recent_paths_; }

  /// Newest first.
  std::span<const RecoverableSession> get_recoverable_sessions() const { return recoverable_sessions_; }
  /// Restores the versions in `get_recoverable_sessions()[index]`, even if newer versions exist; those remain stored.
  void restore_session(size_t index);

  /// The stored edits that are newer than those of an open image, or the newest snapshot if no image is open.
  const std::optional<RestoreOffer>& get_offer() const { return offer_; }
  /// These three methods resolve the offer. A restored version is removed from its snapshot only after this session's
  /// snapshot contains it.
  void restore_offer();
  void dismiss_offer();
  void discard_offer();

 private:
  /// Runs `task` on `io_queue_`, then runs the callback that it returns on the UI thread.
  void post_io_task(std::function<std::function<void()>()> task);
  void save_snapshot();
  void start_restore(SessionSnapshot snapshot, RestoreMode mode);
  void dismiss_images(std::span<const StoredImage> images);
  void rebuild_catalog();
  void update_offer();
  /// Runs on `io_queue_`, and returns the completion that updates `recoverable_sessions_`.
  std::function<void()> load_snapshots();
  void save_settings(std::vector<std::filesystem::path> opened_paths);

  Session* session_;
  StateDirectory state_directory_;
  Preferences preferences_;
  Preferences saved_preferences_;
  std::vector<std::filesystem::path> recent_paths_;
  std::vector<RecoverableSession> recoverable_sessions_;
  SessionSnapshot saved_snapshot_;
  /// Restored since the last write.
  std::vector<StoredImage> restored_images_;
  /// The session's archived images as of `saved_snapshot_`.
  SessionSnapshot archived_snapshot_;
  /// Points into `recoverable_sessions_` and `archived_snapshot_`.
  SnapshotCatalog catalog_;
  std::optional<RestoreOffer> offer_;
  /// The `target_path` of each image whose offer was resolved since the image was last closed.
  std::unordered_set<std::string> dismissed_paths_;
  /// Whether the newest snapshot is still offered when no image is open.
  bool offers_newest_snapshot_ = true;
  /// A queued write with a lower id is superseded and may be skipped.
  std::atomic<int> latest_write_id_ = 0;
  int pending_task_count_ = 0;
  bool has_warned_ = false;
  TaskQueue io_queue_{session_->scheduler, Priority::io};
};

}  // namespace limen::gui
