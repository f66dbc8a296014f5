// Fuzzes the JSON recipe parser: an accepted recipe must round-trip through format_recipe().
#include "app/recipe_io/recipe_file.hpp"
#include "tests/fuzz/target.hpp"

void limen::fuzz::process_input(std::string_view bytes) {
  const Recipe recipe = parse_recipe(bytes);
  // As text, since saving gives bare sizes their unit.
  const std::string saved = format_recipe(recipe);
  require_success([&] { return format_recipe(parse_recipe(saved)) == saved; });
  check_recipe(recipe);
}
