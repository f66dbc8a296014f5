#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "app/base/file_error.hpp"

namespace limen::cli {

using Json = nlohmann::ordered_json;

/// Returns null if `text` is empty.
inline Json make_json_string(std::string_view text) { return text.empty() ? Json() : Json(escape_non_printable(text)); }

/// Returns null if `value` is empty. An integer is written without ".0", which a script would parse as a float.
inline Json make_json_number(std::optional<double> value) {
  if (!value) return {};
  return std::abs(*value) < 1e15 && *value == std::round(*value) ? Json(int64_t(*value)) : Json(*value);
}

}  // namespace limen::cli
