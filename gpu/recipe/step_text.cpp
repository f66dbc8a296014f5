#include "gpu/recipe/step_text.hpp"

#include <algorithm>
#include <format>

#include "gpu/analysis/methods.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen {
namespace {

constexpr std::string_view whitespace = " \t\r\n";

void skip_whitespace(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
}

/// Removes from `text` and returns the token before the first of `delimiters`, skipping surrounding whitespace.
std::string_view consume_token(std::string_view& text, std::string_view delimiters) {
  skip_whitespace(text);
  const std::string_view token = text.substr(0, text.find_first_of(delimiters));
  text.remove_prefix(token.size());
  skip_whitespace(text);
  return token;
}

/// A list value may contain whitespace after commas and semicolons.
std::string consume_value(std::string_view& text) {
  std::string value(consume_token(text, whitespace));
  while ((value.ends_with(',') || value.ends_with(';')) && text.find_first_of("+-.0123456789") == 0) {
    value += consume_token(text, whitespace);
  }
  // Whitespace may also separate a number from its unit.
  const std::string_view next = text.substr(0, text.find_first_of(whitespace));
  if (!next.empty() && parse_number(value) && parse_unit(next)) value += consume_token(text, whitespace);
  return value;
}

/// Text is in quotes, within which a quote is doubled, or else it extends to the next `key=` of `step`.
std::string consume_text(std::string_view& text, const Step& step) {
  skip_whitespace(text);
  std::string value;
  if (text.starts_with('"') || text.starts_with('\'')) {
    const char quote = text.front();
    do {
      const size_t end = text.find(quote, 1);
      if (end == std::string_view::npos)
        throw RecipeError(std::format("{}: a closing {} is missing", get_step_info(step).id, quote));
      value += text.substr(1, end);
      text.remove_prefix(end + 1);
    } while (text.starts_with(quote));
    value.pop_back();
    skip_whitespace(text);
    return value;
  }
  const auto starts_parameter = [&](std::string_view remaining) {
    const std::string key = convert_to_lower_case(consume_token(remaining, "= \t\r\n"));
    return remaining.starts_with('=') && find_field_by_key(step, key);
  };
  while (!text.empty() && !starts_parameter(text)) value.append(consume_token(text, whitespace)) += ' ';
  return value;
}

bool is_text_parameter(const Step& step, std::string_view key) {
  const std::optional<Field> field = find_field_by_key(step, convert_to_lower_case(key));
  return field && field->type == Field::Type::text && field->param.role != Role::layer;
}

std::string quote_if_needed(const std::string& value) {
  if (value.find_first_of(" \t\r\n\"'=") == std::string::npos) return value;
  std::string quoted = "\"";
  for (const char character : value) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

}  // namespace

Step make_step(std::string_view id) {
  std::vector<std::string_view> ids;
  for (const Step& filter : get_default_steps()) ids.push_back(get_step_info(filter).id);
  if (const auto index = find_name(ids, id)) return get_default_steps()[*index];
  if (find_name(method_names, id)) throw RecipeError(std::format("'{0}' is a method; write 'auto method={0}'", id));
  throw RecipeError(std::format("there is no step '{}'; {}", id, format_name_suggestion(ids, id)));
}

Step parse_step(std::string_view text) {
  Step filter = make_step(consume_token(text, whitespace));
  std::vector<std::string_view> seen_keys;
  while (!text.empty()) {
    const std::string_view key = consume_token(text, "= \t\r\n");
    if (!text.starts_with('=')) {
      throw RecipeError(std::format("{}: '{}' has no value; write key=value", get_step_info(filter).id, key));
    }
    text.remove_prefix(1);
    if (find_name(seen_keys, key)) {
      throw RecipeError(std::format("{}: '{}' is given twice; keep one", get_step_info(filter).id, key));
    }
    seen_keys.push_back(key);
    set_parameter_text(filter, key, is_text_parameter(filter, key) ? consume_text(text, filter) : consume_value(text));
  }
  return filter;
}

std::string format_step(const Step& filter) {
  std::string text(get_step_info(filter).id);
  for (const Field& field : get_step_fields(filter)) {
    if (const std::string value = field.format_value(); !value.empty())
      text += std::format(" {}={}", field.param.key, quote_if_needed(value));
  }
  return text;
}

}  // namespace limen
