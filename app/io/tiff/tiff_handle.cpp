#include "app/io/tiff/tiff_handle.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <system_error>

#include "gpu/core/portable.hpp"

#include "app/base/output_file.hpp"
#include "app/base/text.hpp"

namespace limen {
namespace {

std::string format_libtiff_message(const char* format, va_list arguments) {
  std::array<char, 300> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

bool contains_any_phrase(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return message.contains(phrase); });
}

}  // namespace

// h: read only the header; m: no memory mapping; c: no strip chopping; O: load strip offsets on demand.
TiffHandle::TiffHandle(const InputFile& file) : input_(&file) { open_handle("rhmcO"); }

TiffHandle::TiffHandle(const InputFile& file, uint64_t directory) : TiffHandle(file) {
  if (TIFFSetSubDirectory(get_handle(), directory) == 0) throw_last_error();
  require_complete_directory();
}

TiffHandle::TiffHandle(int descriptor, bool is_big_tiff) : output_descriptor_(descriptor) {
  open_handle(is_big_tiff ? "w8" : "w");
}

void TiffHandle::open_handle(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), handle_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), handle_warning, this);
  const auto ignore_close = [](thandle_t) { return 0; };
  tiff_.reset(TIFFClientOpenExt("TIFF", mode, this, read_bytes, write_bytes, seek_offset, ignore_close, get_file_size,
                                nullptr, nullptr, options.get()));
  if (!tiff_) throw_last_error();
}

std::string TiffHandle::get_text_tag(uint32_t id) const {
  const TIFFField* field = TIFFFindField(get_handle(), id, TIFF_ASCII);
  const char* text = nullptr;
  if (!field) return {};
  if (TIFFFieldPassCount(field) == 0) return TIFFGetField(get_handle(), id, &text) != 0 && text ? text : "";
  // Tags that this libtiff does not know come with their length.
  uint32_t length = 0;
  return TIFFGetField(get_handle(), id, &length, &text) != 0 && text ? std::string(text, strnlen(text, length)) : "";
}

void TiffHandle::clear_error() {
  error_.clear();
  has_short_read_ = false;
}

void TiffHandle::require_complete_directory() {
  // Truncation may have removed a palette or no-data tag. Other invalid tags do not affect the pixels.
  if (is_truncated_) throw_truncated_file();
  clear_error();
}

void TiffHandle::throw_last_error() {
  if (!system_error_.empty()) throw Error(system_error_);
  if (!input_) throw Error("cannot be written: " + error_);
  if (has_short_read_) throw_truncated_file();
  if (contains_any_phrase(error_, {"nsupported", "not supported", "not implemented", "can not handle"})) {
    throw_unsupported_feature("this kind of TIFF (" + error_ + ")");
  }
  if (contains_any_phrase(error_, {"Not enough data for scanline"})) throw_corrupt_file("its image data ends early");
  throw_corrupt_file(error_.empty() ? "libtiff cannot decode it" : error_);
}

tmsize_t TiffHandle::read_bytes(thandle_t self, void* bytes, tmsize_t size) {
  auto& handle = *static_cast<TiffHandle*>(self);
  ssize_t bytes_read = 0;
  if (!handle.input_) {
    bytes_read = pread(handle.output_descriptor_, bytes, size, off_t(handle.position_));
  } else if (handle.position_ < handle.input_->get_size()) {
    bytes_read = ssize_t(std::min<uint64_t>(size, handle.input_->get_size() - handle.position_));
    try {
      handle.input_->read_bytes(handle.position_, {static_cast<uint8_t*>(bytes), size_t(bytes_read)});
    } catch (const Error& error) {
      handle.system_error_ = error.what();
      return -1;
    }
  }
  handle.has_short_read_ |= bytes_read < size;
  handle.is_truncated_ |=
      bytes_read < size && handle.position_ <= round_up_to_multiple(TiffHandle::get_file_size(self), 2);
  handle.position_ += std::max<ssize_t>(bytes_read, 0);
  return bytes_read;
}

tmsize_t TiffHandle::write_bytes(thandle_t self, void* bytes, tmsize_t size) {
  auto& handle = *static_cast<TiffHandle*>(self);
  if (!write_at_offset(handle.output_descriptor_, handle.position_, {static_cast<const char*>(bytes), size_t(size)})) {
    handle.system_error_ = format_write_error();
    return -1;
  }
  handle.position_ += size;
  return size;
}

toff_t TiffHandle::seek_offset(thandle_t self, toff_t offset, int whence) {
  auto& handle = *static_cast<TiffHandle*>(self);
  return handle.position_ = offset + (whence == SEEK_CUR   ? handle.position_
                                      : whence == SEEK_END ? get_file_size(self)
                                                           : 0);
}

toff_t TiffHandle::get_file_size(thandle_t self) {
  const auto& handle = *static_cast<TiffHandle*>(self);
  return handle.input_ ? handle.input_->get_size() : lseek(handle.output_descriptor_, 0, SEEK_END);
}

int TiffHandle::handle_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                             va_list arguments) {
  std::string& error = static_cast<TiffHandle*>(self)->error_;
  if (error.empty()) error = format_libtiff_message(format, arguments);
  return 1;
}

int TiffHandle::handle_warning(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                               va_list arguments) {
  const std::string warning = format_libtiff_message(format, arguments);
  if (warning.starts_with("Discarding ")) static_cast<TiffHandle*>(self)->has_truncated_run_ = true;
  // Newer libtiff versions restart a fax page when EOL codes are missing, which is valid only at line 0.
  const bool has_restarted =
      contains_any_phrase(warning, {"without EOL"}) && !contains_any_phrase(warning, {"at line 0 "});
  // Writers pad a JPEG strip with a few bytes. More than `max_padding` indicates a scan that lost synchronisation.
  constexpr std::string_view jpeg_prefix = "Corrupt JPEG data: ";
  constexpr int max_padding = 8;
  const bool is_corrupt_jpeg =
      warning.starts_with(jpeg_prefix) &&
      parse_leading_number(warning.substr(jpeg_prefix.size())).value_or(INFINITY) > max_padding;
  if (has_restarted || is_corrupt_jpeg ||
      contains_any_phrase(warning, {"Premature EOF", "Premature end", "premature end"})) {
    static_cast<TiffHandle*>(self)->error_ = warning;
  }
  return 1;
}

}  // namespace limen
