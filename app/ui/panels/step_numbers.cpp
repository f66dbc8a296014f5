#include "app/ui/panels/step_numbers.hpp"

#include <format>
#include <ranges>

#include "app/model/editing/region_shape.hpp"
#include "app/ui/image/table_overlays.hpp"

namespace limen::gui {
namespace {

std::string format_percent_of(uint64_t count, uint64_t total) {
  return total > 0 ? std::format("{:.1f}%", 100 * double(count) / double(total)) : "none";
}

void draw_number_line(Ui& ui, Column& column, const std::string& text, ImU32 swatch_colour = palette::none) {
  Rect row = column.allocate_row(22);
  ui.widget_rects["numbers." + text] = row;
  swatch_colour == palette::none ? draw_text(ui, row, text) : draw_legend_entry(ui, row, text, swatch_colour);
}

void draw_rule_result(Ui& ui, Column& column, const EditorContext& editor, size_t rule_index) {
  const TablePreview& table = editor.get_preview()->table;
  const TablePreview::RuleResult& rule = table.rules[rule_index];
  if (!rule.column) {
    column.add_spacing(4);
    return column.draw_paragraph(escape_non_printable(rule.error), {palette::error});
  }
  const uint64_t count = rule.totals.object_count;
  const uint64_t total = table.regions.front().totals.object_count;
  if (rule.members) {
    return draw_number_line(ui, column,
                            std::format("{} of {} ({})", format_grouped_integer(count),
                                        format_count_with_noun(total, "object"), format_percent_of(count, total)),
                            get_class_colour(editor, rule_index));
  }
  draw_number_line(ui, column,
                   count == 0 ? "No object has a value"
                              : std::format("Average {:.4g} of {}", rule.totals.sum / double(count),
                                            format_count_with_noun(count, "object")));
}

}  // namespace

void draw_step_numbers(Ui& ui, Column& column, const EditorContext& editor, size_t step_index) {
  const Preview& preview = *editor.get_preview();
  const StepResult& before = preview.get_step_results()[step_index];
  const StepResult& after = preview.get_step_results()[step_index + 1];
  const Step& step = preview.get_steps()[step_index];
  if (after.summary_values.size() > before.summary_values.size() && editor.document.is_stack() &&
      get_step_family(step) != Family::manual)
    draw_text(ui, column.allocate_row(22), "On this plane; Export all pools the stack", caption_style);
  for (const auto& [name, value] : after.summary_values | std::views::drop(before.summary_values.size())) {
    // The card of the corrections lists them by kind.
    if (get_step_family(step) == Family::manual) break;
    draw_number_line(ui, column,
                     std::format("{}: {}", escape_non_printable(format_key_label(name)),
                                 std::isnan(value)             ? "none"
                                 : name.ends_with("_fraction") ? std::format("{:.2f}%", 100 * value)
                                                               : std::format("{:.5g}", value)));
  }
  for (size_t index = before.column_rules.size(); index < after.column_rules.size(); ++index)
    draw_rule_result(ui, column, editor, index);
  if (get_step_family(step) != Family::region || is_exclusion_region(step)) return;
  for (const auto& [name, totals, rule_totals] : preview.table.regions | std::views::drop(1)) {
    if (name != find_role_field(step, Role::name)->text) continue;
    draw_number_line(ui, column,
                     std::format("{}, {} foreground", format_count_with_noun(totals.object_count, "object"),
                                 format_percent_of(totals.foreground_pixel_count, totals.valid_pixel_count)));
  }
}

}  // namespace limen::gui
