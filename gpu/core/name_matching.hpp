#pragma once

#include <optional>
#include <span>
#include <string>

namespace limen {

/// The index of `query` in `names`, ignoring case, hyphens and underscores.
std::optional<size_t> find_name(std::span<const std::string_view> names, std::string_view query);
/// "did you mean 'x'?" if a name is within a small edit distance of `query`, otherwise "use one of: ...".
std::string format_name_suggestion(std::span<const std::string_view> names, std::string_view query);

/// Parses a finite number. Returns std::nullopt if `text` contains anything else.
std::optional<double> parse_number(std::string_view text);

}  // namespace limen
