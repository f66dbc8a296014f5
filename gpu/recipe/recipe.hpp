#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/recipe/layer_name.hpp"
#include "gpu/recipe/step.hpp"

namespace limen {

inline constexpr size_t max_layer_count = 64;

/// A named list of steps. Every layer starts from the input image after the recipe's geometry steps.
struct Layer {
  std::string name{default_layer_name};
  Steps steps = {};

  bool operator==(const Layer&) const = default;
};

/// One or more layers. A step may name an earlier layer as its input, so the order is also the order of evaluation.
struct Recipe {
  std::vector<Layer> layers;

  /// One layer with the default name.
  Recipe(Steps steps = {}) : layers{{.steps = std::move(steps)}} {}
  explicit Recipe(std::vector<Layer> named_layers) : layers(std::move(named_layers)) {}

  /// The index of the first layer with exactly this name.
  std::optional<size_t> find_layer(std::string_view name) const;

  /// The first steps of the first layer. They apply to all layers, so that their pixels correspond.
  std::span<const Step> get_geometry_steps() const;
  /// The steps that lead from the input image to the result after `step_count` steps of a layer.
  Steps collect_leading_steps(size_t layer_index, size_t step_count) const;

  /// The recipe for other images than the one that its manual corrections were made on.
  Recipe copy_without_corrections() const;

  bool operator==(const Recipe&) const = default;
};

/// The index of the layer that `step`, a step of layer `layer_index`, reads; std::nullopt if it has no such parameter.
/// Throws RecipeError unless that is an earlier layer with objects.
std::optional<size_t> resolve_input_layer(const Recipe& recipe, size_t layer_index, const Step& step);

/// Throws a RecipeError if a step has invalid values, or cannot stand where it does. It does not resolve input layers.
void check_step(const Recipe& recipe, size_t layer_index, size_t step_index);
/// Throws a RecipeError for invalid or repeated layer names, or for too few or too many layers.
void check_layer_names(const Recipe& recipe);
/// Throws a RecipeError that names the first invalid layer or step, and suggests the fix.
void check_recipe(const Recipe& recipe);

/// `message` with the layer's name in front, if the recipe has several layers.
std::string add_layer_context(const Recipe& recipe, size_t layer_index, std::string_view message);

}  // namespace limen
