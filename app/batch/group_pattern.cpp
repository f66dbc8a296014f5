#include "app/batch/group_pattern.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <format>

#include "app/base/file_error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/measure.hpp"

namespace limen {
namespace {

/// Placeholders of output paths, columns of tables, and arguments of --summary-by.
constexpr auto reserved_field_names =
    std::to_array<std::string_view>({"ext", "folder", "shard", "layer", "file", "plane", "unit", "object", "region",
                                     "images", "failed_images", "planes", "all"});

bool is_identifier(std::string_view name) {
  const auto is_allowed = [](unsigned char byte) { return byte < 128 && (std::isalnum(byte) || byte == '_'); };
  return !name.empty() && std::ranges::all_of(name, is_allowed) && std::isalpha(name.front());
}

}  // namespace

GroupPattern::GroupPattern(std::string_view text) {
  const auto throw_pattern_error = [text](std::string_view problem) {
    throw Error(escape_non_printable(std::format("--group '{}': {}", text, problem)));
  };
  if (text.contains('/')) throw_pattern_error("the pattern matches file names, so it cannot hold '/'");
  for (std::string_view rest = text;;) {
    const size_t open = rest.find('{');
    const size_t close = rest.find('}');
    literals_.emplace_back(rest.substr(0, open));
    if (open == close) break;
    if (close < open || close == std::string_view::npos) throw_pattern_error("a brace has no partner");
    const std::string_view field = rest.substr(open + 1, close - open - 1);
    const std::string_view name = field.substr(0, field.find(':'));
    uint8_t width = 0;
    if (name != field) {
      const char* end = field.data() + field.size();
      if (std::from_chars(field.data() + name.size() + 1, end, width).ptr != end || width == 0)
        throw_pattern_error(std::format("the width in {{{}}} must be a number from 1 to 255", field));
    }
    const std::string key = convert_to_lower_case(name);
    if (!is_identifier(name) && name != ignored_field_name) {
      throw_pattern_error(
          std::format("{{{}}} is not a field name; use letters, digits and '_', starting with a letter", name));
    }
    if (std::ranges::contains(reserved_field_names, key) || std::ranges::contains(measure_names, key)) {
      throw_pattern_error(std::format("{{{}}} is the name of a column or of an output placeholder; rename it", name));
    }
    if (name != ignored_field_name && std::ranges::contains(field_names_, key, convert_to_lower_case))
      throw_pattern_error(std::format("{{{}}} is given twice", name));
    if (open == 0 && width == 0 && !field_names_.empty()) {
      throw_pattern_error(std::format("{{{}}} and {{{}}} need text between them", field_names_.back(), name));
    }
    field_names_.emplace_back(name);
    field_widths_.push_back(width);
    rest.remove_prefix(close + 1);
  }
  if (field_names_.empty()) throw_pattern_error("the pattern has no field; write one like '{well}_w{channel}'");
}

std::optional<std::vector<std::string>> GroupPattern::match_name(std::string_view name) const {
  if (!name.starts_with(literals_.front())) return {};
  name.remove_prefix(literals_.front().size());
  if (!name.ends_with(literals_.back())) return {};
  name.remove_suffix(literals_.back().size());
  std::vector<std::string> values(field_names_.size());
  size_t first_index = 0;
  for (; first_index + 1 < values.size() && field_widths_[first_index] != 0; ++first_index) {
    values[first_index] = name.substr(0, field_widths_[first_index]);
    name.remove_prefix(values[first_index].size());
    if (!name.starts_with(literals_[first_index + 1])) return {};
    name.remove_prefix(literals_[first_index + 1].size());
  }
  // Taking the last occurrence of each literal, from the right, is greedy matching without backtracking.
  for (size_t index = values.size() - 1; index > first_index && !name.empty(); --index) {
    const size_t width = field_widths_[index];
    if (width >= name.size()) return {};
    const size_t position = name.substr(0, name.size() - std::max<size_t>(width, 1)).rfind(literals_[index]);
    if (position == std::string_view::npos) return {};
    values[index] = name.substr(position + literals_[index].size());
    name = name.substr(0, position);
  }
  if (name.empty()) return {};
  values[first_index] = name;
  for (size_t index = 0; index < values.size(); ++index) {
    if (field_widths_[index] != 0 && values[index].size() != field_widths_[index]) return {};
  }
  return values;
}

std::string GroupPattern::format_name(std::span<const std::string> values) const {
  std::string name = literals_.front();
  for (size_t index = 0; index < values.size(); ++index) name.append(values[index]).append(literals_[index + 1]);
  return name;
}

}  // namespace limen
