#include "gpu/recipe/recipe.hpp"

#include <algorithm>
#include <format>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen {

std::optional<size_t> Recipe::find_layer(std::string_view name) const {
  const auto found = std::ranges::find(layers, name, &Layer::name);
  return found == layers.end() ? std::nullopt : std::optional(size_t(found - layers.begin()));
}

std::span<const Step> Recipe::get_geometry_steps() const {
  const Steps& steps = layers.front().steps;
  return {steps.begin(),
          std::ranges::find_if(steps, [](const Step& step) { return get_step_family(step) != Family::geometry; })};
}

Steps Recipe::collect_leading_steps(size_t layer_index, size_t step_count) const {
  const std::span<const Step> geometry = layer_index == 0 ? std::span<const Step>() : get_geometry_steps();
  Steps steps(geometry.begin(), geometry.end());
  std::ranges::copy(std::span(layers[layer_index].steps).first(step_count), std::back_inserter(steps));
  return steps;
}

Recipe Recipe::copy_without_corrections() const {
  Recipe copy = *this;
  for (Layer& layer : copy.layers)
    std::erase_if(layer.steps, [](const Step& step) { return get_step_family(step) == Family::manual; });
  return copy;
}

void check_step(const Recipe& recipe, size_t layer_index, size_t step_index) {
  const std::span<const Step> steps = std::span(recipe.layers[layer_index].steps).first(step_index + 1);
  if (layer_index > 0 && get_step_family(steps.back()) == Family::geometry) {
    throw RecipeError(std::format("'{}' applies to all layers; move it to the top of the first, '{}'",
                                  get_step_info(steps.back()).id, recipe.layers.front().name));
  }
  check_last_step(steps);
}

std::optional<size_t> resolve_input_layer(const Recipe& recipe, size_t layer_index, const Step& step) {
  const std::optional<Field> field = find_role_field(step, Role::layer);
  if (!field) return {};
  const auto throw_layer_error = [&](std::string_view problem) {
    throw RecipeError(std::format("{}: {}={} {}", get_step_info(step).id, field->param.key, field->text, problem));
  };
  std::vector<std::string_view> names;
  names.reserve(recipe.layers.size());
  for (const Layer& layer : recipe.layers) names.emplace_back(layer.name);
  const std::optional<size_t> index = find_name(names, field->text);
  if (layer_index == 0 && !index) throw_layer_error("must name an earlier layer, but the first layer has none");
  if (!index)
    throw_layer_error("is not a layer; " + format_name_suggestion(std::span(names).first(layer_index), field->text));
  if (index == layer_index) throw_layer_error("is the step's own layer; name an earlier one");
  if (index > layer_index) throw_layer_error("is a later layer; move it above this one");
  if (!has_mask_step(recipe.layers[*index].steps)) throw_layer_error("has no objects; give that layer a threshold");
  return index;
}

void check_layer_names(const Recipe& recipe) {
  if (recipe.layers.empty() || recipe.layers.size() > max_layer_count) {
    throw RecipeError(std::format("the recipe has {} layers; use 1 to {}", recipe.layers.size(), max_layer_count));
  }
  std::vector<std::string_view> names;
  for (const Layer& layer : recipe.layers) {
    check_layer_name(layer.name);
    // Names that differ only in letter case would name one output file on some file systems.
    if (const std::optional<size_t> other = find_name(names, layer.name)) {
      throw RecipeError(std::format("layers '{}' and '{}' have the same name; rename one", names[*other], layer.name));
    }
    names.emplace_back(layer.name);
  }
}

void check_recipe(const Recipe& recipe) {
  check_layer_names(recipe);
  for (size_t layer_index = 0; layer_index < recipe.layers.size(); ++layer_index) {
    const std::span<const Step> steps = recipe.layers[layer_index].steps;
    try {
      for (size_t index = 0; index < steps.size(); ++index) {
        check_step(recipe, layer_index, index);
        resolve_input_layer(recipe, layer_index, steps[index]);
      }
    } catch (const RecipeError& error) {
      throw RecipeError(add_layer_context(recipe, layer_index, error.what()));
    }
  }
}

std::string add_layer_context(const Recipe& recipe, size_t layer_index, std::string_view message) {
  if (recipe.layers.size() == 1) return std::string(message);
  return std::format("layer '{}': {}", recipe.layers[layer_index].name, message);
}

}  // namespace limen
