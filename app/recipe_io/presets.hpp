#pragma once

#include <span>
#include <string>
#include <vector>

#include "gpu/recipe/recipe.hpp"

namespace limen {

/// A recipe from assets/presets, built into the program.
struct Preset {
  /// The value for --recipe, such as "nuclei".
  std::string_view id;
  std::string title;
  /// One line.
  std::string summary;
  Recipe recipe;
};

/// Sorted by id.
std::span<const Preset> get_presets();
std::vector<std::string_view> get_preset_ids();
/// Case-insensitive. Returns null if no preset has this `id`.
const Preset* find_preset(std::string_view id);

/// Why `preset` cannot run on such an image, as a sentence without its full stop; empty if it can.
std::string describe_preset_mismatch(const Preset& preset, bool is_rgb, int channel_count);

/// The recipe that the argument of --recipe names, or that it holds as JSON. Throws Error, also if it names both a
/// preset and a file.
Recipe read_preset_or_recipe(const std::string& name);

}  // namespace limen
