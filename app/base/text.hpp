#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/core/formatting.hpp"

namespace limen {

/// Returns the value of the first "key=value" line for `key`, ignoring the first line; empty if there is none.
inline std::string_view find_line_value(std::string_view lines, std::string_view key) {
  const size_t line = lines.find('\n' + std::string(key) + '=');
  if (line == std::string_view::npos) return {};
  const std::string_view rest = lines.substr(line + key.size() + 2);
  return trim_whitespace(rest.substr(0, rest.find('\n')));
}

/// Parses and removes the leading number of `text` and its surrounding whitespace.
inline std::optional<double> consume_number(std::string_view& text) {
  text = trim_whitespace(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) return {};
  text = trim_whitespace(text.substr(end - text.data()));
  return value;
}

inline std::optional<double> parse_leading_number(std::string_view text) { return consume_number(text); }

}  // namespace limen
