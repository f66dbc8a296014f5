#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace limen {

/// The shortest text that parses back to `value`, without an exponent from 0.0001 up to 1e16. std::format's "{}"
/// would write 100000 as 1e+05.
std::string format_number(double value);
std::string format_number(float value);
/// Formats `value` at float precision if a float represents it exactly, otherwise at double precision.
std::string format_parameter(double value);

/// std::views::join_with would do, but GCC 13 has no std::ranges::to.
std::string join_strings(const auto& strings, std::string_view separator) {
  std::string text;
  for (std::string_view prefix; const auto& string : strings)
    text.append(std::exchange(prefix, separator)).append(string);
  return text;
}

/// Changes ASCII letters only, whatever the locale.
inline std::string convert_to_lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
  return lower;
}

inline std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view whitespace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
  return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

}  // namespace limen
