#pragma once

#include <string>

#include "gpu/recipe/step.hpp"

// The text syntax of steps: `sauvola radius=25 k=0.2`. Case and extra whitespace are ignored.
namespace limen {

/// The step with this `id` and default parameters. For an unknown `id`, throws a RecipeError that suggests the nearest
/// one.
Step make_step(std::string_view id);
Step parse_step(std::string_view text);
/// Formats every parameter; the result round-trips through parse_step().
std::string format_step(const Step& filter);

}  // namespace limen
