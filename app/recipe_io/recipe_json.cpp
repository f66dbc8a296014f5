#include "app/recipe_io/recipe_json.hpp"

#include <format>

#include "app/base/file_error.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {

RecipeJsonDocument::RecipeJsonDocument(std::string_view text) : text_(text), stream_(std::string(text)) {
  const auto forward_event = [this](int depth, Json::parse_event_t event, Json& parsed) {
    handle_event(depth, event, parsed);
    return true;
  };
  try {
    root_ = Json::parse(stream_, forward_event, true, true);
  } catch (const Json::exception& error) {
    // Strip the library's error number and position.
    const std::string_view message = error.what();
    const size_t dash = message.find(" - ");
    const size_t start = dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2;
    throw RecipeError(
        std::format("line {}: not valid JSON: {}", get_current_line(), escape_non_printable(message.substr(start))));
  }
}

void RecipeJsonDocument::throw_recipe_error(Location location, std::string_view key, std::string_view problem) const {
  std::vector<std::string> parts;
  if (const auto line = key_lines_.find({location, convert_to_lower_case(key)}); line != key_lines_.end()) {
    parts.push_back(std::format("line {}", line->second));
  }
  if (const auto name = layer_names_.find(location.layer_number); name != layer_names_.end()) {
    parts.push_back(std::format("layer '{}'", escape_non_printable(name->second)));
  } else if (location.layer_number > 0) {
    parts.push_back(std::format("layer {}", location.layer_number));
  }
  if (location.step_number > 0) parts.push_back(std::format("step {}", location.step_number));
  throw RecipeError(std::format("{}{}{}", join_strings(parts, ", "), parts.empty() ? "" : ": ", problem));
}

void RecipeJsonDocument::handle_event(int depth, Json::parse_event_t event, const Json& parsed) {
  using enum Json::parse_event_t;
  // An object's start has its own depth, and its keys and values are one deeper.
  constexpr int layer_depth = 2;
  const int step_depth = is_in_layers_ ? 4 : 2;
  if (depth > step_depth + 1) {
    throw RecipeError(std::format("line {}: a value must be a number or a word", get_current_line()));
  }
  const bool is_layer_member = is_in_layers_ && depth == layer_depth + 1;
  if (event == object_start && (depth == step_depth || depth == layer_depth)) {
    location_ = depth == step_depth ? Location{location_.layer_number, location_.step_number + 1}
                                    : Location{location_.layer_number + 1, 0};
    key_lines_[{location_, ""}] = get_current_line();
  } else if (event == value && is_layer_member && last_key_ == "name" && parsed.is_string()) {
    layer_names_[location_.layer_number] = parsed.get<std::string>();
  } else if (event == key) {
    const auto name = parsed.get<std::string>();
    last_key_ = convert_to_lower_case(name);
    if (depth == 1) is_in_layers_ = last_key_ == "layers";
    const Location owner = depth == 1 ? Location{} : is_layer_member ? Location{location_.layer_number, 0} : location_;
    if (key_lines_.insert_or_assign({owner, last_key_}, get_current_line()).second) return;
    throw_recipe_error(owner, name, std::format("\"{}\" is given twice; keep one", escape_non_printable(name)));
  }
}

int RecipeJsonDocument::get_current_line() {
  // Exclude the last byte read: it can be the newline that terminates a number.
  const auto bytes_read = size_t(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
  for (; scanned_byte_count_ + 1 < bytes_read; ++scanned_byte_count_) {
    line_ += text_[scanned_byte_count_] == '\n' ? 1 : 0;
  }
  return line_;
}

}  // namespace limen
