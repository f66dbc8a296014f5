#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "app/base/file_error.hpp"

namespace limen::batch {

/// A journal I/O failure. It aborts the batch, because it would recur for every input.
struct JournalError : FileError {
  using FileError::FileError;
};

/// A crash-safe append-only file: each record is either read back completely or dropped with all later records.
/// Thread-safe, and locked to one process. Throws JournalError.
class Journal {
 public:
  /// The byte offset of a record.
  using Offset = uint64_t;
  using Visitor = std::function<void(Offset, uint32_t tag, std::string_view bytes)>;

  /// Calls `replay` with each existing record. If `replay` is null, truncates the file.
  Journal(std::filesystem::path path, const Visitor& replay);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  /// Deletes the file if it has no records.
  ~Journal();

  Offset append_record(uint32_t tag, std::string_view bytes);
  std::string read_record(Offset offset) const;
  void clear_records();

 private:
  struct Header {
    uint64_t size;
    uint32_t tag;
    uint32_t checksum;
  };

  bool load_record(Offset offset, Header& header, std::string& bytes) const;
  void write_bytes(uint64_t offset, std::string_view bytes) const;
  void check_io_result(bool succeeded) const;

  std::filesystem::path path_;
  int descriptor_;
  std::mutex mutex_;
  uint64_t end_ = 0;
};

}  // namespace limen::batch
