#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "gpu/core/error.hpp"

// Code called by ImageFile throws Error with only the cause; ImageFile adds the path.
namespace limen {

[[noreturn]] void throw_truncated_file();
[[noreturn]] void throw_corrupt_file(std::string_view detail);
[[noreturn]] void throw_unsupported_feature(std::string_view feature);

/// A regular file that supports concurrent reads. It is not memory-mapped, because truncating a mapped file raises
/// SIGBUS.
class InputFile {
 public:
  /// Changes when the file is modified.
  struct Version {
    uint64_t size = 0;
    int64_t modified_ns = 0;

    bool operator==(const Version&) const = default;
  };

  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::filesystem::path& get_path() const { return path_; }
  uint64_t get_size() const { return version_.size; }
  Version get_version() const { return version_; }

  /// Throws if the file's version differs from `expected`.
  void require_version(Version expected) const;
  /// Throws unless `byte_count` bytes at `offset` lie within the file.
  void require_range(uint64_t offset, uint64_t byte_count) const;
  void read_bytes(uint64_t offset, std::span<uint8_t> bytes) const;
  /// Reads up to `limit` bytes; fewer at the end of the file.
  std::string read_text(uint64_t offset, size_t limit) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
  Version version_;
};

}  // namespace limen
