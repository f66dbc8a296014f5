#pragma once

#include <tiffio.h>

#include <memory>
#include <string>

#include "app/io/stream/input_file.hpp"

namespace limen {

/// A libtiff handle that records error messages instead of printing them. Not thread-safe.
class TiffHandle {
 public:
  /// For reading; no directory is current yet.
  explicit TiffHandle(const InputFile& file);
  /// For reading, positioned at the directory whose file offset is `directory`.
  TiffHandle(const InputFile& file, uint64_t directory);
  /// For writing. Does not take ownership of `descriptor`.
  TiffHandle(int descriptor, bool is_big_tiff);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;

  TIFF* get_handle() const { return tiff_.get(); }

  /// Returns the value of tag `id`, else its TIFF default, else `fallback`. T must be the type that libtiff uses for
  /// the tag.
  template <class T>
  T get_tag(uint32_t id, T fallback = {}) const {
    TIFFGetFieldDefaulted(get_handle(), id, &fallback);
    return fallback;
  }

  /// Empty if the tag is absent.
  std::string get_text_tag(uint32_t id) const;

  /// The first error, or a later warning that libtiff substituted pixel data; empty if there was none.
  const std::string& get_error() const { return error_; }
  void clear_error();
  /// Whether libtiff has cut a PackBits run at the end of a read's buffer.
  bool has_truncated_run() const { return has_truncated_run_; }
  /// Throws if the directory just read was truncated; libtiff silently drops unreadable tags.
  void require_complete_directory();
  /// Throws an Error that describes the last failed libtiff call.
  [[noreturn]] void throw_last_error();

 private:
  void open_handle(const char* mode);

  static tmsize_t read_bytes(thandle_t self, void* bytes, tmsize_t size);
  static tmsize_t write_bytes(thandle_t self, void* bytes, tmsize_t size);
  static toff_t seek_offset(thandle_t self, toff_t offset, int whence);
  static toff_t get_file_size(thandle_t self);
  static int handle_error(TIFF*, void* self, const char* module, const char* format, va_list arguments);
  static int handle_warning(TIFF*, void* self, const char* module, const char* format, va_list arguments);

  const InputFile* input_ = nullptr;
  int output_descriptor_ = -1;
  uint64_t position_ = 0;
  std::string error_;
  /// The cause of a failed read or write, which is more specific than libtiff's subsequent message.
  std::string system_error_;
  bool has_short_read_ = false;
  bool has_truncated_run_ = false;
  /// Set by a short read that starts within the file, but not by an invalid offset far past its end.
  bool is_truncated_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};
};

}  // namespace limen
