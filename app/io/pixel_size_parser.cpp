// Implements parse_pixel_size(), declared in units.hpp.

#include <array>
#include <expected>
#include <format>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"
#include "app/io/units.hpp"

namespace limen {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// The error string is the cause shown in the error message.
template <class Value>
using ParseResult = std::expected<Value, std::string>;

/// A length along one axis, in a standard unit.
struct Length {
  double value;
  std::string unit;
};

/// Converts `text` to lower case and replaces variants of spaces, symbols and words with one canonical spelling.
std::string normalize_text(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> replacements{{
      {"\u00A0", " "},
      {"\u2009", " "},
      {"\u202F", " "},
      {"\u212B", "angstrom"},
      {"ångström", "angstrom"},
      {"Ångström", "angstrom"},
      {"å", "angstrom"},
      {"×", "x"},
      {"*", "x"},
      {" by ", "x"},
      {" per ", "/"},
  }};
  std::string normalized = convert_to_lower_case(text);
  for (const auto& [from, to] : replacements) {
    for (size_t index = 0; (index = normalized.find(from, index)) != std::string::npos; index += to.size()) {
      normalized.replace(index, from.size(), to);
    }
  }
  return normalized;
}

/// Parses and removes the leading number of `text`. Accepts a decimal comma.
ParseResult<double> consume_positive_number(std::string_view& text) {
  text = trim_whitespace(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view mantissa = text.substr(0, text.find_first_not_of("0123456789.,"));
  std::string text_with_decimal_point(text);
  if (const size_t comma = mantissa.find(','); comma != std::string_view::npos) {
    if (mantissa.find_first_of(".,") != mantissa.find_last_of(".,")) {
      return std::unexpected(std::format("{} has more than one comma or point", mantissa));
    }
    if (comma >= 1 && comma <= 3 && mantissa.size() - comma == 4 && !mantissa.starts_with('0')) {
      return std::unexpected(std::format("the comma is ambiguous, since {0} may be {1}{2} or {1}.{2}", mantissa,
                                         mantissa.substr(0, comma), mantissa.substr(comma + 1)));
    }
    text_with_decimal_point[comma] = '.';
  }
  std::string_view rest = text_with_decimal_point;
  const std::optional<double> number = consume_number(rest);
  if (!number) return std::unexpected("a number is missing");
  if (!is_valid_length(*number)) return std::unexpected("a size must be finite and above 0");
  text.remove_prefix(text.size() - rest.size());
  return *number;
}

bool is_pixel_unit(std::string_view unit) {
  return normalize_unit(unit) == "px" || trim_whitespace(unit) == "pix" || trim_whitespace(unit) == "dots";
}

/// `unit` is a length, a length per pixel, or a resolution such as "dpi" or "px/um".
ParseResult<Length> parse_length(double number, std::string_view unit) {
  if (unit.empty()) return std::unexpected("it has no unit");
  if (unit == "dpi" || unit == "ppi") return Length{25.4 / number, "mm"};
  const size_t slash = unit.find('/');
  const std::string_view numerator = unit.substr(0, slash);
  const std::string_view denominator = slash == std::string_view::npos ? "px" : unit.substr(slash + 1);
  if (get_metres_per_unit(numerator) && is_pixel_unit(denominator)) return Length{number, normalize_unit(numerator)};
  if (is_pixel_unit(numerator) && get_metres_per_unit(denominator)) {
    return normalize_unit(denominator) == "in" ? parse_length(number, "dpi")
                                               : Length{1 / number, normalize_unit(denominator)};
  }
  if (!is_pixel_unit(unit))
    return std::unexpected(std::format("'{}' is not a unit of length", escape_non_printable(unit)));
  if (number != 1) return std::unexpected("the only size in pixels is 1px");
  return Length{1, "px"};
}

ParseResult<PixelSize> parse_normalized_size(std::string_view text) {
  const ParseResult<double> first_number = consume_positive_number(text);
  if (!first_number) return std::unexpected(first_number.error());

  // The separator is the last "x" before the second number; "px" and "pixel" also contain an "x".
  const size_t second_start = text.find_first_of(decimal_digits);
  const size_t separator = second_start == std::string_view::npos ? second_start : text.rfind('x', second_start);
  const std::string_view first_unit = trim_whitespace(text.substr(0, separator));
  ParseResult<double> second_number = first_number;
  if (separator != std::string_view::npos) {
    text.remove_prefix(separator + 1);
    second_number = consume_positive_number(text);
    if (!second_number) return std::unexpected(second_number.error());
  }

  const ParseResult<Length> width = parse_length(*first_number, first_unit.empty() ? text : first_unit);
  if (!width) return std::unexpected(width.error());
  const ParseResult<Length> height = parse_length(*second_number, text);
  if (!height) return std::unexpected(height.error());
  if ((width->unit == "px") != (height->unit == "px")) return std::unexpected("only one side is in pixels");
  PixelSize size{width->value, convert_length(height->value, height->unit, width->unit), width->unit};
  if (!is_valid_length(size.width) || !is_valid_length(size.height))
    return std::unexpected("a size must be finite and above 0");
  return size;
}

}  // namespace

PixelSize parse_pixel_size(std::string_view text) {
  const ParseResult<PixelSize> size = parse_normalized_size(normalize_text(text));
  if (size) return *size;
  throw Error(std::format("'{}' is not a pixel size: {}; write it like 0.65um, 0.5x0.8mm, 300dpi or 1px",
                          escape_non_printable(text), size.error()));
}

}  // namespace limen
