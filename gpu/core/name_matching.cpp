#include "gpu/core/name_matching.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <numeric>
#include <utility>
#include <vector>

#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

std::string normalize_name(std::string_view name) {
  std::string normalized;
  for (const char character : name) {
    if (character != '-' && character != '_')
      normalized += character >= 'A' && character <= 'Z' ? char(character - 'A' + 'a') : character;
  }
  return normalized == "hematoxylin" ? "haematoxylin" : normalized;
}

size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (character == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

std::optional<size_t> find_name(std::span<const std::string_view> names, std::string_view query) {
  const auto found = std::ranges::find(names, normalize_name(query), normalize_name);
  if (found == names.end()) return {};
  return found - names.begin();
}

std::string format_name_suggestion(std::span<const std::string_view> names, std::string_view query) {
  const auto get_distance = [normalized_query = normalize_name(query)](std::string_view name) {
    return compute_edit_distance(normalize_name(name), normalized_query);
  };
  const auto nearest = std::ranges::min_element(names, {}, get_distance);
  if (nearest != names.end() && get_distance(*nearest) <= std::min<size_t>(2, query.size() / 2)) {
    return std::format("did you mean '{}'?", *nearest);
  }
  return std::format("use one of: {}", join_strings(names, ", "));
}

std::optional<double> parse_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

}  // namespace limen
