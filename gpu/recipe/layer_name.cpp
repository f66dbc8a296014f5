#include "gpu/recipe/layer_name.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "gpu/core/error.hpp"

namespace limen {

void check_layer_name(std::string_view name) {
  // Bytes above ASCII belong to the letters of other scripts.
  const auto is_allowed = [](unsigned char byte) {
    return byte > 127 || std::isalnum(byte) || byte == '_' || byte == '-';
  };
  if (name.size() > max_layer_name_bytes) {
    throw RecipeError(std::format("a layer's name is longer than {} bytes", max_layer_name_bytes));
  }
  if (name.empty() || name.starts_with('-') || !std::ranges::all_of(name, is_allowed)) {
    throw RecipeError(std::format("'{}' cannot be a layer's name; use letters, digits, '_' and '-'", name));
  }
}

}  // namespace limen
