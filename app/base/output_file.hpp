#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "app/base/file_error.hpp"

namespace limen {

/// The output path exists and replacing it is not allowed.
struct OutputExistsError : FileError {
  using FileError::FileError;
};

/// Reports that another writer created `path` after the pre-run overwrite checks.
[[noreturn]] void throw_concurrent_output_error(const std::filesystem::path& path);

/// The commit policy if the output path exists. `fail` throws OutputExistsError.
enum class IfExists { replace, fail };

/// The files that outputs must not overwrite, identified independently of names and links.
class InputFiles {
 public:
  InputFiles() = default;
  explicit InputFiles(std::span<const std::filesystem::path> paths);

  void add_path(const std::filesystem::path& path);
  bool contains_path(const std::filesystem::path& path) const;
  /// Throws FileError if `output` refers to an input file.
  void check_not_overwritten(const std::filesystem::path& output) const;

 private:
  /// Device and inode.
  std::set<std::pair<uint64_t, uint64_t>> file_ids_;
};

/// Returns the path that writing to `path` would create or replace, with symlinks resolved. Throws FileError.
std::filesystem::path resolve_output_path(const std::filesystem::path& path);
/// Returns the parent directory of `file`, with symlinks resolved. Throws FileError.
std::filesystem::path resolve_parent_directory(const std::filesystem::path& file);
/// Throws FileError.
void create_parent_directories(const std::filesystem::path& output);
/// Makes the directory entry of a committed output durable, if the file system supports it.
void sync_parent_directory(const std::filesystem::path& output);

/// Returns false on failure; format_write_error() then describes errno.
bool write_at_offset(int descriptor, uint64_t offset, std::string_view bytes);
std::string format_write_error();

/// Writes a file atomically: any existing file at the path is unchanged until commit_file(). Throws FileError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path, const InputFiles& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& get_path() const { return path_; }
  /// For libraries that write directly. The descriptor is open for reading and writing.
  int get_descriptor() const { return descriptor_; }
  /// Returns a path from which the uncommitted content can be read.
  std::filesystem::path get_temporary_path() const;
  void write_bytes(std::span<const uint8_t> bytes);
  void write_bytes(std::string_view text);
  /// Syncs the content before linking or renaming it, so that a power failure cannot leave a partial file.
  void commit_file(IfExists if_exists = IfExists::replace);

 private:
  void check_success(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_path_;
  /// Empty while the file is unnamed (O_TMPFILE).
  std::filesystem::path temporary_path_;
  int descriptor_ = -1;
  uint64_t written_byte_count_ = 0;
};

}  // namespace limen
