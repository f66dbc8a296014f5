#include "app/model/session/file_watcher.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>

#include <linux/magic.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace limen::gui {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A program that writes a file in several passes has usually finished after this long without an event.
constexpr auto debounce_delay = 150ms;
/// The debounce delay for a file that was modified but not closed.
constexpr auto open_writer_delay = 2s;
constexpr auto min_poll_interval = 2s;
/// Lengthens the interval for large sets, to limit the load on a file server.
constexpr auto poll_interval_per_file = 10ms;
/// The kernel's limit on symbolic links in path resolution.
constexpr int max_link_count = 40;

constexpr uint32_t entry_events = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;
constexpr uint32_t write_events = IN_MODIFY | IN_CLOSE_WRITE;

std::chrono::nanoseconds convert_to_duration(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// inotify misses the changes that other machines make.
bool is_on_network_file_system(const fs::path& directory) {
  constexpr uint32_t lustre_magic = 0x0BD00BD0;
  constexpr uint32_t gpfs_magic = 0x47504653;
  constexpr std::array<uint32_t, 9> network_types{NFS_SUPER_MAGIC,  CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                                  FUSE_SUPER_MAGIC, V9FS_MAGIC,       CEPH_SUPER_MAGIC,
                                                  AFS_FS_MAGIC,     lustre_magic,     gpfs_magic};
  struct statfs status{};
  return statfs(directory.c_str(), &status) != 0 || std::ranges::contains(network_types, uint32_t(status.f_type));
}

}  // namespace

FileWatcher::FileWatcher(std::function<void(const fs::path&)> on_change)
    : on_change_(std::move(on_change)),
      inotify_descriptor_(inotify_init1(IN_CLOEXEC)),
      wake_descriptor_(eventfd(0, EFD_CLOEXEC)) {
  if (wake_descriptor_ >= 0) thread_ = std::jthread([this](const std::stop_token& stop) { run_event_loop(stop); });
}

FileWatcher::~FileWatcher() {
  thread_.request_stop();
  eventfd_write(wake_descriptor_, 1);
  thread_ = {};
  close(inotify_descriptor_);
  close(wake_descriptor_);
}

void FileWatcher::watch_file(const fs::path& path, std::chrono::system_clock::time_point read_time) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(path, path);
  if (!is_new) return;
  WatchedFile& file = entry->second;
  const bool is_covered = add_watches(file);
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    file.version = {status.st_dev, status.st_ino, status.st_size, convert_to_duration(status.st_mtim)};
    // Ignore a future `change_time`, which indicates clock skew on a file server.
    const std::chrono::sys_time change_time(convert_to_duration(status.st_ctim));
    file.was_written = change_time > read_time && change_time <= std::chrono::system_clock::now();
  }
  if (is_covered && !file.was_written) return;
  file.check_time = Clock::now() + debounce_delay;
  next_check_time_ = std::min(next_check_time_.value_or(*file.check_time), *file.check_time);
  eventfd_write(wake_descriptor_, 1);
}

bool FileWatcher::add_watches(WatchedFile& file) {
  std::error_code error;
  std::deque<fs::path> components(std::from_range, fs::absolute(file.path, error));
  fs::path directory;
  bool is_covered = true;
  for (int link_count = 0; !components.empty() && link_count <= max_link_count;) {
    const fs::path name = std::move(components.front());
    components.pop_front();
    if (name.empty() || name == ".") continue;
    if (name.is_absolute() || name == "..") {
      directory = name.is_absolute() ? name : directory.parent_path();
      continue;
    }
    const uint32_t events = IN_MASK_ADD | entry_events | (components.empty() ? write_events : 0);
    const int descriptor = inotify_add_watch(inotify_descriptor_, directory.c_str(), events);
    if (descriptor >= 0) dependents_[descriptor][name].insert(&file);
    is_covered &= descriptor >= 0;

    const fs::file_status status = fs::symlink_status(directory / name, error);
    // Mounting a file system raises no event.
    if (!fs::exists(status)) return false;
    if (fs::is_symlink(status)) {
      ++link_count;
      const fs::path target = fs::read_symlink(directory / name, error);
      for (const fs::path& component : target | std::views::reverse) components.push_front(component);
    } else if (components.empty()) {
      return is_covered && !is_on_network_file_system(directory);
    } else {
      directory /= name;
    }
  }
  return false;
}

void FileWatcher::handle_event(const inotify_event& event) {
  const Clock::time_point check_time = Clock::now() + (event.mask & IN_MODIFY ? open_writer_delay : debounce_delay);
  const auto schedule_check = [&](WatchedFile* file) {
    file->check_time = check_time;
    file->was_written |= (event.mask & write_events) != 0;
    next_check_time_ = std::min(next_check_time_.value_or(check_time), check_time);
  };
  if (event.mask & IN_Q_OVERFLOW) {
    for (WatchedFile& file : files_ | std::views::values) schedule_check(&file);
  }
  const auto directory = dependents_.find(event.wd);
  if (directory == dependents_.end()) return;
  if (event.mask & IN_IGNORED) {
    // The directory was deleted or unmounted.
    std::ranges::for_each(directory->second | std::views::values | std::views::join, schedule_check);
    dependents_.erase(directory);
  } else if (event.len > 0) {
    const auto entry = directory->second.find(event.name);
    if (entry != directory->second.end()) std::ranges::for_each(entry->second, schedule_check);
  }
}

std::vector<fs::path> FileWatcher::check_due_files() {
  const Clock::time_point now = Clock::now();
  if (!next_check_time_ || *next_check_time_ > now) return {};
  const auto poll_interval = std::max<Clock::duration>(min_poll_interval, poll_interval_per_file * files_.size());
  std::vector<fs::path> changed_paths;
  next_check_time_.reset();
  for (WatchedFile& file : files_ | std::views::values) {
    if (file.check_time && *file.check_time <= now) {
      // Add the watches before stat(), so that no change in between is missed.
      file.check_time = add_watches(file) ? std::nullopt : std::optional(now + poll_interval);
      std::optional<FileVersion> version;
      if (struct stat status{}; stat(file.path.c_str(), &status) == 0) {
        version = {status.st_dev, status.st_ino, status.st_size, convert_to_duration(status.st_mtim)};
      }
      if (version && (version != file.version || file.was_written)) changed_paths.push_back(file.path);
      file.version = version;
      file.was_written = false;
    }
    if (file.check_time) next_check_time_ = std::min(next_check_time_.value_or(*file.check_time), *file.check_time);
  }
  return changed_paths;
}

void FileWatcher::run_event_loop(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const std::vector<fs::path> changed_paths = check_due_files();
    int timeout_ms = -1;
    if (next_check_time_) {
      timeout_ms =
          int(std::max(std::chrono::ceil<std::chrono::milliseconds>(*next_check_time_ - Clock::now()), 0ms).count());
    }
    lock.unlock();
    for (const fs::path& path : changed_paths) on_change_(path);

    std::array<pollfd, 2> sources{{{inotify_descriptor_, POLLIN, 0}, {wake_descriptor_, POLLIN, 0}}};
    poll(sources.data(), sources.size(), timeout_ms);
    if (eventfd_t wake_count = 0; sources[1].revents != 0) eventfd_read(wake_descriptor_, &wake_count);
    if (sources[0].revents == 0) continue;

    alignas(inotify_event) std::array<char, 8192> buffer{};
    const ssize_t length = read(inotify_descriptor_, buffer.data(), buffer.size());
    lock.lock();
    for (ssize_t offset = 0; offset < length;) {
      const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + offset);
      offset += ssize_t(sizeof(inotify_event) + event->len);
      handle_event(*event);
    }
  }
}

}  // namespace limen::gui
