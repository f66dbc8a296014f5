#pragma once

#include <string_view>

namespace limen {

/// The name of the only layer of a recipe that names none.
inline constexpr std::string_view default_layer_name = "objects";
inline constexpr size_t max_layer_name_bytes = 64;

/// A layer's name becomes part of paths, column names and step text, so it is limited to letters, digits, '_' and '-',
/// and does not start with '-'. Throws RecipeError for any other name.
void check_layer_name(std::string_view name);

}  // namespace limen
