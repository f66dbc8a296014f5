#include "app/recipe_io/presets.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/base/embedded_file.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen {

std::span<const EmbeddedFile> get_preset_files();

std::span<const Preset> get_presets() {
  static const std::vector<Preset> all_presets = [] {
    std::vector<Preset> parsed;
    for (const EmbeddedFile& file : get_preset_files()) {
      TitledRecipe titled = call_with_path_context(file.stem, [&] { return parse_titled_recipe(file.bytes); });
      parsed.push_back({file.stem, std::move(titled.title), std::move(titled.description), std::move(titled.recipe)});
    }
    return parsed;
  }();
  return all_presets;
}

std::vector<std::string_view> get_preset_ids() {
  return {std::from_range, get_preset_files() | std::views::transform(&EmbeddedFile::stem)};
}

const Preset* find_preset(std::string_view id) {
  const std::optional<size_t> index = find_name(get_preset_ids(), id);
  return index ? &get_presets()[*index] : nullptr;
}

std::string describe_preset_mismatch(const Preset& preset, bool is_rgb, int channel_count) {
  int max_channel_number = 1;
  for (const Layer& layer : preset.recipe.layers) {
    for (const Step& step : layer.steps) {
      if (!is_rgb && (get_step_family(step) == Family::colour || find_role_field(step, Role::colour)))
        return "This preset needs a colour image";
      for (const Field& field : get_step_fields(step)) {
        if (field.param.scale == Scale::channel)
          max_channel_number = std::max(max_channel_number, int(field.value.value_or(1)));
      }
    }
  }
  if (max_channel_number <= channel_count) return "";
  return std::format("This preset needs an image with {} channels, and this one has {}", max_channel_number,
                     channel_count);
}

Recipe read_preset_or_recipe(const std::string& name) {
  std::error_code ignored_error;
  const std::filesystem::file_status status = std::filesystem::status(name, ignored_error);
  const bool is_file = exists(status) && !is_directory(status);
  const Preset* const preset = find_preset(name);
  if (preset && is_file) {
    throw Error(std::format(
        "'{0}' is both a preset and a file in this folder; write ./{0} for the file, or rename it to use the preset",
        name));
  }
  if (preset) return preset->recipe;
  if (!is_file && name.starts_with('{') && name.ends_with('}')) {
    return call_with_path_context("--recipe", [&] { return parse_recipe(name); });
  }
  if (!is_file && name.find_first_of("./") == std::string::npos) {
    throw Error(std::format("'{}' is neither a preset nor a file; {}", escape_non_printable(name),
                            format_name_suggestion(get_preset_ids(), name)));
  }
  return read_recipe(name);
}

}  // namespace limen
