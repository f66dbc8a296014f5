#include "app/base/file_error.hpp"

#include <format>

namespace limen {
namespace {

/// The length of the printable UTF-8 character that `text` starts with, or 0.
size_t get_printable_character_length(std::string_view text) {
  const auto get_byte = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  const int lead_byte = get_byte(0);
  if (lead_byte < 0x80) return lead_byte >= 0x20 && lead_byte != 0x7F ? 1 : 0;
  if (lead_byte < 0xC2 || lead_byte > 0xF4) return 0;
  // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
  const int min_second_byte = lead_byte == 0xE0 ? 0xA0 : lead_byte == 0xF0 ? 0x90 : 0x80;
  const int max_second_byte = lead_byte == 0xED ? 0x9F : lead_byte == 0xF4 ? 0x8F : 0xBF;
  if (get_byte(1) < min_second_byte || get_byte(1) > max_second_byte) return 0;
  const size_t length = lead_byte < 0xE0 ? 2 : lead_byte < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; ++i) {
    if ((get_byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

}  // namespace

FileError::FileError(const std::filesystem::path& path, std::string_view cause)
    : Error(std::format("{}: {}", escape_non_printable(path), escape_non_printable(cause))) {}

std::string escape_non_printable(const std::filesystem::path& path) {
  std::string text;
  for (std::string_view rest = path.native(); !rest.empty();) {
    const size_t length = get_printable_character_length(rest);
    text += length > 0 ? std::string(rest.substr(0, length)) : std::format("\\x{:02X}", uint8_t(rest.front()));
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

}  // namespace limen
