#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/persistence/serialization.hpp"

namespace limen::gui {

/// An exclusive file lock, which the kernel releases when the process exits or crashes. A no-op on file systems without
/// lock support.
class FileLock {
 public:
  /// Creates the file if it is missing, and waits for the lock. Throws FileError.
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// True only if the system confirms that a FileLock holds `path`.
  static bool is_held(const std::filesystem::path& path);

 private:
  int descriptor_;
};

/// The stored snapshot of a session that has ended.
struct RecoverableSession {
  std::filesystem::path file;
  SessionSnapshot snapshot;
  /// The name of one edited image, and the number of images, that restoring `snapshot` opens.
  std::filesystem::path image_name;
  size_t image_count = 0;
  /// The time of the newest edit among those images.
  EditTime edit_time;
};

/// Stores settings and snapshots, safely across processes: each session has its own snapshot file, locked while it
/// runs, and settings are updated under a lock. A corrupt file is renamed, never overwritten. Methods throw FileError.
class StateDirectory {
 public:
  /// `$XDG_STATE_HOME/limen`, or `~/.local/state/limen`.
  static std::filesystem::path get_default_path();

  /// Does not access the file system. `on_warning` is called for each corrupt file.
  StateDirectory(std::filesystem::path directory, std::function<void(const std::string&)> on_warning);
  StateDirectory(const StateDirectory&) = delete;
  StateDirectory& operator=(const StateDirectory&) = delete;
  ~StateDirectory();

  /// Holds the images from the clipboard that snapshots refer to.
  std::filesystem::path get_pasted_image_directory() const { return directory_ / "pasted"; }

  Settings load_settings();
  /// Applies `change` to the settings as they are on disk now, and returns the result.
  Settings update_settings(const std::function<void(Settings&)>& change);

  /// Sorted by descending edit time, with resolved locations. Deletes no files.
  std::vector<RecoverableSession> load_recoverable_sessions();
  /// Replaces this session's snapshot file, or removes it if no image is edited.
  void save_snapshot(const SessionSnapshot& snapshot);
  /// Removes these versions from every snapshot, and deletes the snapshots that have no edited image left. With
  /// `keeps_images`, a snapshot still lists them as open, unedited images.
  void remove_versions(std::span<const StoredImage> images, bool keeps_images);
  /// Deletes the pasted images among `images` that no snapshot lists.
  void remove_pasted_images(std::span<const StoredImage> images);

 private:
  template <class Parser>
  std::invoke_result_t<Parser, std::string_view> read_state_file(const std::filesystem::path& file, Parser parse);
  std::optional<SessionSnapshot> read_snapshot(const std::filesystem::path& file);
  void create_state_directory() const;

  std::filesystem::path directory_;
  std::function<void(const std::string&)> on_warning_;
  std::filesystem::path snapshot_path_;
  std::optional<FileLock> snapshot_lock_;
};

}  // namespace limen::gui
