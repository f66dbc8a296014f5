#include "app/base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <format>
#include <optional>
#include <random>

namespace limen {
namespace {

std::optional<struct stat> get_file_status(const std::filesystem::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

/// The name is hidden, so that directory scans skip it.
std::filesystem::path make_temporary_sibling_path(const std::filesystem::path& target) {
  // Constructing a random_device executes CPUID, which is slow in a virtual machine.
  thread_local std::random_device random;
  return target.parent_path() / std::format(".limen-{:08x}{:08x}.part", random(), random());
}

bool is_dangling_link(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_symlink(path, ignored) && !get_file_status(path);
}

/// On failure errno holds the cause, which is EEXIST if `to` exists.
bool rename_without_replacing(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno == EEXIST) return false;
  // NFS lacks RENAME_NOREPLACE, but supports hard links.
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return true;
  }
  // Without RENAME_NOREPLACE or hard links, the check and the rename cannot be atomic.
  if (!get_file_status(to)) return rename(from.c_str(), to.c_str()) == 0;
  errno = EEXIST;
  return false;
}

}  // namespace

void throw_concurrent_output_error(const std::filesystem::path& path) {
  throw OutputExistsError(path, "has appeared since the run began, and is left as it is");
}

InputFiles::InputFiles(std::span<const std::filesystem::path> paths) {
  for (const std::filesystem::path& path : paths) add_path(path);
}

void InputFiles::add_path(const std::filesystem::path& path) {
  if (const auto status = get_file_status(path)) file_ids_.emplace(status->st_dev, status->st_ino);
}

bool InputFiles::contains_path(const std::filesystem::path& path) const {
  const auto status = get_file_status(path);
  return status && file_ids_.contains({status->st_dev, status->st_ino});
}

void InputFiles::check_not_overwritten(const std::filesystem::path& output) const {
  if (contains_path(output))
    throw FileError(output, "is an input, and an input is never overwritten; choose another name");
}

std::filesystem::path resolve_output_path(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path resolved = std::filesystem::weakly_canonical("." / path, error);
  if (error) throw FileError(path, "cannot be written: " + error.message());
  return resolved;
}

std::filesystem::path resolve_parent_directory(const std::filesystem::path& file) {
  return resolve_output_path(("." / file).parent_path());
}

void create_parent_directories(const std::filesystem::path& output) {
  std::error_code error;
  if (output.has_parent_path()) create_directories(output.parent_path(), error);
  if (error) throw FileError(output, "its folder cannot be made: " + error.message());
}

void sync_parent_directory(const std::filesystem::path& output) {
  const int descriptor = open(resolve_output_path(output).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

bool write_at_offset(int descriptor, uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor, bytes.data(), bytes.size(), off_t(offset));
    if (written < 0) return false;
    offset += written;
    bytes.remove_prefix(written);
  }
  return true;
}

std::string format_write_error() { return "cannot be written: " + std::generic_category().message(errno); }

OutputFile::OutputFile(const std::filesystem::path& path, const InputFiles& inputs)
    : path_(path), target_path_(resolve_output_path(path)) {
  inputs.check_not_overwritten(path);
  const auto existing = get_file_status(path);
  // rename() would replace a device or FIFO, and bypass a file's write protection.
  if (existing && !S_ISREG(existing->st_mode)) throw FileError(path, "is not a regular file, so it cannot be replaced");
  check_success(!existing || access(path.c_str(), W_OK) == 0);

  // An O_TMPFILE file is removed if the process is killed. Not every file system supports it.
  descriptor_ = open(target_path_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    temporary_path_ = make_temporary_sibling_path(target_path_);
    descriptor_ = open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  }
  check_success(descriptor_ >= 0);
  if (existing) fchmod(descriptor_, existing->st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

std::filesystem::path OutputFile::get_temporary_path() const { return std::format("/proc/self/fd/{}", descriptor_); }

void OutputFile::write_bytes(std::span<const uint8_t> bytes) {
  write_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void OutputFile::write_bytes(std::string_view text) {
  check_success(write_at_offset(descriptor_, written_byte_count_, text));
  written_byte_count_ += text.size();
}

void OutputFile::commit_file(IfExists if_exists) {
  // EINVAL and ENOTSUP mean that the file system does not support syncing.
  check_success(fdatasync(descriptor_) == 0 || errno == EINVAL || errno == ENOTSUP);
  const bool should_replace = if_exists == IfExists::replace || is_dangling_link(target_path_);
  if (temporary_path_.empty()) {
    const auto create_link = [&](const std::filesystem::path& name) {
      return linkat(AT_FDCWD, get_temporary_path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    // linkat() fails if the target exists; replacing it requires rename().
    if (create_link(target_path_)) return;
    temporary_path_ = make_temporary_sibling_path(target_path_);
    check_success(create_link(temporary_path_));
  }
  // Some network file systems report a full disk only at close().
  check_success(close(std::exchange(descriptor_, -1)) == 0);
  const bool is_renamed = should_replace ? rename(temporary_path_.c_str(), target_path_.c_str()) == 0
                                         : rename_without_replacing(temporary_path_, target_path_);
  if (!is_renamed && errno == EEXIST) throw_concurrent_output_error(path_);
  check_success(is_renamed);
  temporary_path_.clear();
}

void OutputFile::check_success(bool succeeded) const {
  if (!succeeded) throw FileError(path_, format_write_error());
}

}  // namespace limen
