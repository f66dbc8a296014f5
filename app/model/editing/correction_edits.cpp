#include "app/model/editing/correction_edits.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/filters/manual/corrections.hpp"

namespace limen::gui {
namespace {

std::vector<Correction> parse_corrections_or_none(std::string_view text) try {
  return parse_corrections(text);
} catch (const RecipeError&) {
  return {};
}

}  // namespace

std::vector<Correction> collect_corrections(const StepList& steps) {
  std::vector<Correction> corrections;
  for (const Step& step : steps.get_enabled_steps()) {
    if (get_step_family(step) == Family::manual)
      corrections.append_range(parse_corrections_or_none(find_role_field(step, Role::corrections)->text));
  }
  return corrections;
}

void add_correction(StepList& steps, Correction correction, const Warp& warp) {
  for (Point& point : correction.points) {
    // The middle of a tenth of a pixel: short as text, and never on a pixel's edge.
    const auto round_coordinate = [](double value) {
      return (std::floor(std::clamp<double>(value, -max_side, max_side) * 10) * 10 + 5) / 100;
    };
    const Point in_file = warp.to_source.map_point(point);
    point = {round_coordinate(in_file.x), round_coordinate(in_file.y)};
  }
  correction.radius = std::clamp(std::round(correction.radius * 10), 5.0, 10 * max_brush_radius) / 10;
  const auto find_list = [&] {
    return std::ranges::find_if(steps.get_entries(), [](const StepEntry& entry) {
      return entry.is_enabled && get_step_family(entry.filter) == Family::manual;
    });
  };
  if (find_list() == steps.get_entries().end()) steps.add_step(Corrections());
  Step& step = find_list()->filter;
  const Field field = *find_role_field(step, Role::corrections);
  set_parameter_text(step, field.param.key,
                     field.text + (field.text.empty() ? "" : "; ") + format_corrections({&correction, 1}));
}

std::string describe_corrections(std::string_view text) {
  // In the order of CorrectionKind.
  constexpr std::array nouns{"deletion", "merge", "cut", "brush stroke", "eraser stroke"};
  const std::vector<Correction> corrections = parse_corrections_or_none(text);
  std::vector<std::string> parts;
  for (size_t kind = 0; kind < nouns.size(); ++kind) {
    if (const auto count = std::ranges::count(corrections, CorrectionKind(kind), &Correction::kind); count > 0)
      parts.push_back(std::format("{} {}{}", count, nouns.at(kind), count > 1 ? "s" : ""));
  }
  return parts.empty() ? "No edits yet" : join_strings(parts, ", ");
}

}  // namespace limen::gui
