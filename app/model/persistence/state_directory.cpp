#include "app/model/persistence/state_directory.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <fstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <map>
#include <random>
#include <sstream>

#include "app/base/output_file.hpp"
#include "app/model/persistence/snapshot_catalog.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

fs::path get_lock_path(fs::path file) { return file.replace_extension(".lock"); }

void write_file_atomically(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write_bytes(text);
  file.commit_file();
}

bool has_edits(const SessionSnapshot& snapshot) {
  return std::ranges::any_of(snapshot.images, [](const StoredImage& image) { return image.edit_time.has_value(); });
}

}  // namespace

FileLock::FileLock(const fs::path& path) : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (descriptor_ < 0) throw FileError(path, std::generic_category().message(errno));
  flock(descriptor_, LOCK_EX);
}

bool FileLock::is_held(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  // Use a shared lock, so that two processes that probe concurrently do not mistake each other for the owner.
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_held;
}

FileLock::~FileLock() { close(descriptor_); }

fs::path StateDirectory::get_default_path() {
  const char* state_home = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  return (state_home && *state_home == '/' ? fs::path(state_home) : fs::path(home ? home : "/") / ".local/state") /
         "limen";
}

StateDirectory::StateDirectory(fs::path directory, std::function<void(const std::string&)> on_warning)
    : directory_(std::move(directory)), on_warning_(std::move(on_warning)) {
  std::random_device random;
  snapshot_path_ = directory_ / std::format("work-{:08x}{:08x}.json", random(), random());
}

StateDirectory::~StateDirectory() {
  std::error_code ignored;
  if (snapshot_lock_) fs::remove(get_lock_path(snapshot_path_), ignored);
}

void StateDirectory::create_state_directory() const {
  std::error_code error;
  if (fs::create_directories(directory_, error)) fs::permissions(directory_, fs::perms::owner_all, error);
  if (error) throw FileError(directory_, error.message());
}

template <class Parser>
std::invoke_result_t<Parser, std::string_view> StateDirectory::read_state_file(const fs::path& file, Parser parse) {
  const std::ifstream stream(file);
  if (!stream) return {};
  try {
    return parse((std::ostringstream() << stream.rdbuf()).str());
  } catch (const Error&) {
    const fs::path backup_path = std::format("{}.damaged-{:08x}", file.native(), std::random_device()());
    std::error_code error;
    fs::rename(file, backup_path, error);
    if (!error) on_warning_(std::format("A damaged file was set aside as {}", escape_non_printable(backup_path)));
    return {};
  }
}

Settings StateDirectory::load_settings() {
  return read_state_file(directory_ / "settings.json", parse_settings).value_or(Settings());
}

Settings StateDirectory::update_settings(const std::function<void(Settings&)>& change) {
  create_state_directory();
  const fs::path file = directory_ / "settings.json";
  const FileLock lock(get_lock_path(file));
  const std::optional<Settings> stored = read_state_file(file, parse_settings);
  Settings changed = stored.value_or(Settings());
  change(changed);
  // A file that exists but yields no settings has a newer format version; do not overwrite it.
  if (std::error_code ignored; stored || !fs::exists(file, ignored))
    write_file_atomically(file, format_settings(changed));
  return changed;
}

std::optional<SessionSnapshot> StateDirectory::read_snapshot(const fs::path& file) {
  std::error_code error;
  const auto write_time = std::chrono::file_clock::to_sys(fs::last_write_time(file, error));
  if (error) return {};
  const auto default_edit_time = std::chrono::time_point_cast<EditTime::duration>(write_time);
  std::optional<SessionSnapshot> snapshot =
      read_state_file(file, [&](std::string_view text) { return parse_snapshot(text, default_edit_time); });
  if (!snapshot || !has_edits(*snapshot)) return {};
  for (StoredImage& image : snapshot->images) {
    if (image.location.path.is_absolute()) image.location = resolve_location(image.location.path);
  }
  return snapshot;
}

std::vector<RecoverableSession> StateDirectory::load_recoverable_sessions() {
  std::vector<RecoverableSession> sessions;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_, ignored)) {
    const fs::path& file = entry.path();
    if (!file.filename().native().starts_with("work-") || file.extension() != ".json") continue;
    if (file == snapshot_path_ || FileLock::is_held(get_lock_path(file))) continue;
    std::optional<SessionSnapshot> snapshot = read_snapshot(file);
    if (!snapshot) continue;
    const RestoreOffer offer = select_restorable_images(*snapshot);
    sessions.push_back(
        {file, std::move(*snapshot), offer.get_image_name(), offer.snapshot.images.size(), offer.edit_time});
  }
  std::ranges::sort(sessions, std::greater(), &RecoverableSession::edit_time);
  return sessions;
}

void StateDirectory::save_snapshot(const SessionSnapshot& snapshot) {
  if (std::error_code ignored; !has_edits(snapshot)) {
    fs::remove(snapshot_path_, ignored);
    return;
  }
  create_state_directory();
  if (!snapshot_lock_) snapshot_lock_.emplace(get_lock_path(snapshot_path_));
  write_file_atomically(snapshot_path_, format_snapshot(snapshot));
}

void StateDirectory::remove_versions(std::span<const StoredImage> images, bool keeps_images) {
  std::multimap<fs::path, const StoredImage*> removed_versions;
  for (const StoredImage& image : images) removed_versions.emplace(image.location.target_path, &image);
  const auto is_removed = [&](const StoredImage& image) {
    const auto [first, last] = removed_versions.equal_range(image.location.target_path);
    return std::any_of(first, last, [&](const auto& entry) { return entry.second->is_same_version(image); });
  };
  for (RecoverableSession& recoverable : load_recoverable_sessions()) {
    if (std::ranges::none_of(recoverable.snapshot.images, is_removed)) continue;
    SessionSnapshot remainder;
    for (StoredImage& image : recoverable.snapshot.images) {
      if (is_removed(image)) {
        if (!keeps_images || image.is_closed) continue;
        image.edit_time.reset();
      }
      if (&image == &recoverable.snapshot.images[recoverable.snapshot.current_index])
        remainder.current_index = remainder.images.size();
      remainder.images.push_back(image);
    }
    if (has_edits(remainder)) {
      write_file_atomically(recoverable.file, format_snapshot(remainder));
    } else {
      std::error_code ignored;
      fs::remove(recoverable.file, ignored);
      fs::remove(get_lock_path(recoverable.file), ignored);
    }
  }
}

void StateDirectory::remove_pasted_images(std::span<const StoredImage> images) {
  // As text, so that running sessions, damaged files and newer formats count too.
  std::ostringstream snapshots;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_, ignored)) {
    if (entry.path().filename().native().starts_with("work-") && entry.file_size(ignored) > 0)
      snapshots << std::ifstream(entry.path()).rdbuf();
  }
  for (const StoredImage& image : images) {
    const fs::path& path = image.location.path;
    if (snapshots && fs::equivalent(path.parent_path(), get_pasted_image_directory(), ignored) &&
        !snapshots.view().contains(path.filename().native())) {
      fs::remove(path, ignored);
    }
  }
}

}  // namespace limen::gui
