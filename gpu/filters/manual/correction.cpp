#include "gpu/filters/manual/correction.hpp"

#include <cmath>
#include <format>
#include <ranges>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"

namespace limen {
namespace {

/// Splits at whitespace, except next to a comma or an equals sign.
std::vector<std::string> split_correction_words(std::string_view text) {
  std::vector<std::string> words;
  bool has_gap = true;
  const auto is_separator = [](char character) { return character == ',' || character == '='; };
  for (const char character : text) {
    if (std::string_view(" \t\r\n").contains(character)) {
      has_gap = true;
      continue;
    }
    if (words.empty() || (has_gap && !is_separator(character) && !is_separator(words.back().back())))
      words.emplace_back();
    words.back() += character;
    has_gap = false;
  }
  return words;
}

/// Returns false if `word` is no valid point or setting.
bool read_correction_word(Correction& correction, std::string_view word) {
  const size_t separator = word.find_first_of(",=");
  if (separator == std::string_view::npos) return false;
  const std::string key = convert_to_lower_case(word.substr(0, separator));
  const double value = parse_number(word.substr(separator + 1)).value_or(NAN);
  if (word[separator] == ',') {
    correction.points.push_back({parse_number(key).value_or(NAN), value});
    return std::abs(correction.points.back().x) <= 2 * max_side && std::abs(value) <= 2 * max_side;
  }
  if (key == "radius" && correction.uses_brush() && value > 0 && value <= max_brush_radius) {
    correction.radius = value;
    return true;
  }
  if (key != "plane" || !(value >= 1 && value <= INT32_MAX) || value != std::floor(value)) return false;
  correction.plane = int(value) - 1;
  return true;
}

}  // namespace

std::vector<Correction> parse_corrections(std::string_view text) {
  std::vector<Correction> corrections;
  for (const auto part : std::views::split(text, ';')) {
    const std::vector<std::string> words = split_correction_words(std::string_view(part.begin(), part.end()));
    if (words.empty()) continue;
    const auto throw_edit_error = [&](const std::string& problem) {
      throw RecipeError(std::format("corrections: edit {} {}", corrections.size() + 1, problem));
    };
    const std::optional<size_t> kind = find_name(correction_names, words[0]);
    if (!kind)
      throw_edit_error(
          std::format("starts with '{}'; {}", words[0], format_name_suggestion(correction_names, words[0])));
    Correction correction{CorrectionKind(*kind)};
    for (const std::string& word : std::span(words).subspan(1)) {
      if (read_correction_word(correction, word)) continue;
      throw_edit_error(std::format("has '{}'; write points as x,y, a plane as plane=2, and a brush as radius=3", word));
    }
    if (correction.points.size() < correction.get_min_point_count())
      throw_edit_error(std::format("has too few points; write them as in '{} 10,20 30,20'", words[0]));
    corrections.push_back(std::move(correction));
  }
  return corrections;
}

std::string format_corrections(std::span<const Correction> corrections) {
  std::vector<std::string> parts;
  for (const Correction& correction : corrections) {
    std::string& text = parts.emplace_back(correction_names.at(size_t(correction.kind)));
    if (correction.uses_brush()) text += " radius=" + format_number(correction.radius);
    if (correction.plane) text += std::format(" plane={}", *correction.plane + 1);
    for (const auto [x, y] : correction.points) text += std::format(" {},{}", format_number(x), format_number(y));
  }
  return join_strings(parts, "; ");
}

}  // namespace limen
