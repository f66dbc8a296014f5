#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <utility>

#include <sys/inotify.h>

namespace limen::gui {

/// Reports when the content at a path changes: the file was written or replaced, or a directory or symbolic link in its
/// path was replaced. Blocks on inotify, and polls only the paths that inotify cannot cover.
class FileWatcher {
 public:
  /// `on_change` is called on the watcher's thread, with the path as it was given.
  explicit FileWatcher(std::function<void(const std::filesystem::path&)> on_change);
  FileWatcher(const FileWatcher&) = delete;
  FileWatcher& operator=(const FileWatcher&) = delete;
  ~FileWatcher();

  /// Thread-safe. Also reports a change made between `read_time` and the first call for `path`.
  void watch_file(const std::filesystem::path& path, std::chrono::system_clock::time_point read_time);

 private:
  using Clock = std::chrono::steady_clock;

  struct FileVersion {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    std::chrono::nanoseconds modification_time;

    bool operator==(const FileVersion&) const = default;
  };

  struct WatchedFile {
    std::filesystem::path path;
    /// Empty while the file is missing.
    std::optional<FileVersion> version = {};
    /// When to compare `version` with the file. Empty until the next event.
    std::optional<Clock::time_point> check_time = {};
    /// Timestamps are too coarse to reveal every write.
    bool was_written = false;
  };

  void run_event_loop(const std::stop_token& stop);
  /// The methods below require `mutex_` to be locked. add_watches() watches each component of `file.path`, and returns
  /// whether inotify then reports every change.
  bool add_watches(WatchedFile& file);
  void handle_event(const inotify_event& event);
  std::vector<std::filesystem::path> check_due_files();

  std::function<void(const std::filesystem::path&)> on_change_;
  int inotify_descriptor_;
  int wake_descriptor_;
  std::mutex mutex_;
  std::map<std::filesystem::path, WatchedFile> files_;
  /// By watch descriptor and directory entry: the files whose paths lead through that entry.
  std::map<int, std::map<std::string, std::set<WatchedFile*>>> dependents_;
  /// The earliest `check_time`, or earlier.
  std::optional<Clock::time_point> next_check_time_;
  std::jthread thread_;
};

}  // namespace limen::gui
