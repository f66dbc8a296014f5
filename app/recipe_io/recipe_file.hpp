#pragma once

#include <filesystem>
#include <string>

#include "app/base/output_file.hpp"
#include "gpu/recipe/recipe.hpp"

namespace limen {

struct TitledRecipe {
  /// Either may be empty.
  std::string title;
  std::string description;
  Recipe recipe;
};

/// These read formats 1 and 2, and throw a RecipeError that gives the line, layer and step. The order of steps is left
/// to check_recipe().
TitledRecipe parse_titled_recipe(std::string_view json);
Recipe parse_recipe(std::string_view json);
/// One step to a line, with every parameter spelt out so that a later change of defaults changes nothing. ASCII.
/// One layer with the default name is written in format 1, which every release reads.
std::string format_recipe(const Recipe& recipe);

/// Both throw FileError. read_recipe() also accepts an image exported by Limen.
Recipe read_recipe(const std::filesystem::path& path);
void write_recipe(const std::filesystem::path& path, const Recipe& recipe, const InputFiles& inputs = {});

/// Whether the extension or content identifies `path` as a recipe. Does not validate the recipe.
bool is_recipe_file(const std::filesystem::path& path);

}  // namespace limen
