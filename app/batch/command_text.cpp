#include "app/batch/command_text.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/io/units.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::batch {
namespace {

std::string quote_shell_argument(const std::string& argument) {
  constexpr std::string_view safe_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
  if (!argument.empty() && argument.find_first_not_of(safe_characters) == std::string::npos) return argument;
  std::string quoted;
  if (escape_non_printable(argument) == argument) {
    for (const char c : argument) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    return std::format("'{}'", quoted);
  }
  // The clipboard holds only text, so non-printable bytes are escaped.
  for (const char c : argument) quoted.append(c == '\'' || c == '\\' ? 1 : 0, '\\') += c;
  return std::format("$'{}'", escape_non_printable(quoted));
}

std::string quote_path_argument(const std::filesystem::path& path) {
  return quote_shell_argument(path.native().starts_with('-') ? "." / path : path);
}

std::string format_step_options(const Recipe& recipe) {
  for (const Preset& preset : get_presets()) {
    if (preset.recipe == recipe) return std::format(" --recipe {}", preset.id);
  }
  const Steps& steps = recipe.layers.front().steps;
  // --step cannot name a layer, so such a recipe is given as JSON on one line.
  if (recipe != Recipe(steps)) {
    std::string json;
    for (const auto line : format_recipe(recipe) | std::views::split('\n'))
      json += trim_whitespace(std::string_view(line));
    return " --recipe " + quote_shell_argument(json);
  }
  std::string options;
  for (const Step& step : steps) options += " --step " + quote_shell_argument(format_step(add_pixel_units(step)));
  return options;
}

}  // namespace

std::string format_command_line(const Request& request) {
  const EvaluationRequest& evaluation = request.evaluation;
  std::string line = "limen run";
  for (const std::filesystem::path& file : request.files) line.append(" ").append(quote_path_argument(file));
  if (!request.group_pattern.empty()) {
    // A separate argument that starts with a dash would be read as an option.
    line.append(request.group_pattern.starts_with('-') ? " --group=" : " --group ") +=
        quote_shell_argument(request.group_pattern);
  }
  line += format_step_options(evaluation.recipe);
  if (evaluation.plane) line += std::format(" --plane {}", *evaluation.plane + 1);
  if (evaluation.channel) line += std::format(" --channel {}", *evaluation.channel + 1);
  if (evaluation.pixel_size)
    line += " --pixel-size " + quote_shell_argument(format_exact_pixel_size(*evaluation.pixel_size));
  if (!evaluation.pixel_size && evaluation.adopts_dpi) line += " --pixel-size dpi";
  const auto add_outputs = [&](const auto& outputs) {
    for (const auto& [kind, pattern] : outputs) {
      line += std::format(" --{} {}", get_kind_name(kind), quote_path_argument(request.output_directory / pattern));
    }
  };
  add_outputs(request.images);
  add_outputs(request.tables);
  if (!request.pooled_summary.empty())
    line += " --pooled-summary " + quote_path_argument(request.output_directory / request.pooled_summary);
  if (!request.summary_by.empty())
    line += " --summary-by " + quote_shell_argument(join_strings(request.summary_by, ","));
  if (const auto& perturbation = request.table_options.perturbation) {
    line += " --margin " +
            quote_shell_argument(std::format("{}={}", perturbation->parameter, format_number(perturbation->margin)));
  }
  return request.table_options.has_sensitivity ? line + " --sensitivity" : line;
}

}  // namespace limen::batch
