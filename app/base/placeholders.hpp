#pragma once

#include <string>
#include <string_view>

#include "gpu/core/formatting.hpp"

namespace limen {

/// Replaces each "{NAME}" in `pattern` by `get_value(name)`, which gets the name in lower case. A brace without a
/// partner is text, and so are the values.
std::string expand_placeholders(std::string_view pattern, auto&& get_value) {
  std::string text;
  while (true) {
    const size_t open = pattern.find('{');
    const size_t close = pattern.find('}', open);
    if (close == std::string_view::npos) return text.append(pattern);
    text.append(pattern.substr(0, open))
        .append(get_value(convert_to_lower_case(pattern.substr(open + 1, close - open - 1))));
    pattern.remove_prefix(close + 1);
  }
}

}  // namespace limen
