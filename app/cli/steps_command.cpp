#include <format>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::cli {
namespace {

void print_step_text(const Step& step, bool with_formula) {
  const StepInfo& info = get_step_info(step);
  print_line(std::format("  {}: {}", info.id, info.summary));
  if (with_formula) print_line(std::format("    {}", info.formula));
  for (const Field& field : get_step_fields(step)) {
    print_line(std::format("    {:<22} {} ({})", std::format("{}={}", field.param.key, field.format_value()),
                           field.param.help, field.format_allowed_values()));
  }
}

/// Escapes the characters of a formula that Markdown would interpret as markup.
std::string escape_markdown(std::string_view text) {
  std::string markdown;
  for (const char c : text) {
    if (c == '|' || c == '*' || c == '<') markdown += '\\';
    markdown += c;
  }
  return markdown;
}

void print_markdown(const Step& step) {
  const StepInfo& info = get_step_info(step);
  print_line(std::format("\n### `{}`: {}\n\n{}.\n\n{}", info.id, info.title, escape_markdown(info.summary),
                         escape_markdown(info.formula)));
  if (!info.aliases.empty()) print_line(std::format("\nAlso found as: {}.", info.aliases));
  const std::vector<Field> fields = get_step_fields(step);
  if (!fields.empty()) print_line("\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|");
  for (const Field& field : fields) {
    print_line(std::format("| `{}` | {} | {} | {} |", field.param.key, escape_markdown(field.format_value()),
                           escape_markdown(field.format_allowed_values()), escape_markdown(field.param.help)));
  }
}

}  // namespace

int print_steps(std::string_view id, bool markdown) {
  if (!id.empty()) {
    markdown ? print_markdown(make_step(id)) : print_step_text(make_step(id), true);
    return exit_success;
  }
  print_line(
      markdown ? "# Steps\n\nA recipe uses steps in the order of the families below, with at most one threshold. "
                 "This page is the output of\n`limen steps --markdown`."
               : "Steps with their defaults, in the order that a recipe uses them. 'limen steps ID' adds the formula.");
  std::optional<Family> family;
  for (const Step& step : get_default_steps()) {
    if (std::exchange(family, get_step_family(step)) != get_step_family(step)) {
      print_line(std::format("\n{}{}", markdown ? "## " : "", get_family_title(*family)));
    }
    markdown ? print_markdown(step) : print_step_text(step, false);
  }
  return exit_success;
}

}  // namespace limen::cli
