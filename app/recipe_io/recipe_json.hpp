#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

namespace limen {

/// A recipe's JSON and the line of each key, for error messages.
class RecipeJsonDocument {
 public:
  using Json = nlohmann::ordered_json;

  /// A JSON object. Both numbers are from 1; 0 means outside the layers, or outside the steps.
  struct Location {
    int layer_number = 0;
    int step_number = 0;

    auto operator<=>(const Location&) const = default;
  };

  /// Throws RecipeError for invalid JSON, a repeated key, or nesting that no recipe has.
  explicit RecipeJsonDocument(std::string_view text);

  const Json& get_root() const { return root_; }
  /// An empty `key` gives the line where the object starts.
  [[noreturn]] void throw_recipe_error(Location location, std::string_view key, std::string_view problem) const;

 private:
  void handle_event(int depth, Json::parse_event_t event, const Json& parsed);
  int get_current_line();

  std::string_view text_;
  std::istringstream stream_;
  size_t scanned_byte_count_ = 0;
  int line_ = 1;
  /// The innermost object that the parser has entered, and its last key in lower case.
  Location location_;
  std::string last_key_;
  bool is_in_layers_ = false;
  std::map<std::pair<Location, std::string>, int> key_lines_;
  std::map<int, std::string> layer_names_;
  Json root_;
};

}  // namespace limen
