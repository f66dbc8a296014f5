#include "app/ui/panels/results_panel.hpp"

#include <format>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/core/name_matching.hpp"

namespace limen::gui {
namespace {

struct SummaryMetric {
  std::string number;
  std::string_view label;
  std::string help;
  std::string range = {};
};

std::string format_metric_range(const std::string& min_text, const std::string& max_text) {
  return min_text == max_text ? "no change" : std::format("{} to {}", min_text, max_text);
}

void draw_summary_metric(Ui& ui, Rect row, const SummaryMetric& metric, bool is_up_to_date, bool is_range_up_to_date) {
  add_tooltip(ui, row, metric.help);
  const TextStyle range_style{is_range_up_to_date ? palette::text : palette::faint, Font::body, Align::right};
  Rect remaining = row;
  remaining.cut_right_strip(measure_text(ui, metric.range).x + ui.scale_px(metrics::gap));
  const float label_width_px = measure_text(ui, metric.label).x + ui.scale_px(6);
  // A long number first gets a smaller font, and then loses its label.
  const bool is_large = measure_text(ui, metric.number, Font::title).x + label_width_px <= remaining.get_width();
  draw_inline_text(ui, remaining, metric.number,
                   {is_up_to_date ? palette::text : palette::muted, is_large ? Font::title : Font::strong});
  // Align with the large number's baseline.
  remaining.top = row.top += is_large ? ui.scale_px(7) : 0;
  if (remaining.get_width() >= label_width_px)
    draw_text(ui, {remaining.left + ui.scale_px(6), remaining.top, remaining.right, remaining.bottom}, metric.label,
              label_style);
  draw_text(ui, row, metric.range, range_style);
}

void draw_margin_editor(Ui& ui, const EditorContext& editor, Rect row, const Perturbation& perturbation) {
  const Button flips{
      .label = "Flips", .variant = Button::Variant::filled, .is_checked = editor.state.shows_flipped_pixels};
  editor.commands.draw_command_button(ui, "flips", row.cut_right_strip(measure_button_width(ui, flips)), flips);
  row.cut_right_strip(ui.scale_px(metrics::gap));
  if (const auto typed =
          draw_value_box(ui, "margin", row.cut_right_strip(ui.scale_px(60)), format_value(perturbation.margin))) {
    const std::optional<double> margin = parse_number(*typed);
    editor.notices.clear_input_error();
    if (margin > 0 && margin < 1e30) {
      editor.document.perturbation = {perturbation.parameter, *margin};
    } else if (typed->empty()) {
      editor.document.perturbation.reset();
    } else {
      editor.notices.set_input_error("The margin must be a number above 0, or empty for the usual.");
    }
  }
  add_tooltip(ui, "How far the threshold is moved each way for the ranges above. The saved summary has them too.");
  row.cut_right_strip(ui.scale_px(6));
  draw_text(ui, row, std::format("Ranges at {} ±", perturbation.parameter), {palette::muted, Font::body, Align::right});
}

}  // namespace

void draw_results(Ui& ui, const EditorContext& editor, const Rect& area) {
  const Panel panel("results", area);
  Rect remaining = area.make_inset(ui.scale_px(metrics::padding + 2), ui.scale_px(metrics::gap));
  const Preview* preview = editor.get_preview();
  if (!preview || !preview->final_result.mask) {
    return draw_text(ui, remaining, "No result yet", {palette::faint, Font::body, Align::centre});
  }
  const StepResult& step_result = preview->final_result;
  const MaskStatistics statistics = compute_mask_statistics(step_result);
  SummaryMetric objects{
      format_grouped_integer(statistics.object_count), statistics.object_count == 1 ? "object" : "objects",
      "Connected parts of the foreground. At the right: the fewest and the most within the margin below."};
  SummaryMetric foreground{
      std::format("{:.2f}%", 100 * statistics.area_fraction), "foreground",
      std::format("{} of {} valid pixels. At the right: the least and the most within the margin below.",
                  format_grouped_integer(step_result.mask.get_pixel_count()),
                  format_grouped_integer(step_result.gray.get_valid_pixel_count()))};
  const QueryResult<Sensitivity> sensitivity = editor.queries.request_sensitivity();
  if (sensitivity && !sensitivity->warning) {
    objects.range = format_metric_range(format_grouped_integer(sensitivity->minimum.object_count),
                                        format_grouped_integer(sensitivity->maximum.object_count));
    foreground.range = format_metric_range(std::format("{:.2f}", 100 * sensitivity->minimum.area_fraction),
                                           std::format("{:.2f}", 100 * sensitivity->maximum.area_fraction));
  }
  // A class is what the user counts, so the first one replaces the area.
  const auto first_class =
      std::ranges::find_if(preview->table.rules, [](const auto& rule) { return bool(rule.members); });
  if (first_class != preview->table.rules.end() && statistics.object_count > 0) {
    foreground = {
        std::format("{:.2f}%", 100.0 * double(first_class->totals.object_count) / statistics.object_count),
        first_class->name,
        std::format("{} of the objects are in this class.", format_grouped_integer(first_class->totals.object_count))};
  }
  const bool is_up_to_date = !editor.previews.is_preview_pending();
  draw_summary_metric(ui, remaining.cut_top_strip(ui.scale_px(33)), objects, is_up_to_date,
                      is_up_to_date && sensitivity.is_current);
  draw_summary_metric(ui, remaining.cut_top_strip(ui.scale_px(33)), foreground, is_up_to_date,
                      is_up_to_date && sensitivity.is_current);

  const Step* threshold = find_threshold_step(preview->get_steps());
  const Rect last_row = remaining.make_centred_row(ui.scale_px(26));
  if (preview->outcome != Preview::Outcome::completed) {
    draw_text(ui, last_row, "Without the step that failed and those after it", {palette::error, Font::small});
  } else if (sensitivity && sensitivity->warning) {
    draw_text(ui, last_row, describe_result_warning(*sensitivity->warning), {palette::warning, Font::small});
    ui.widget_rects["doubt"] = last_row;
  } else if (!threshold) {
    draw_text(ui, last_row, "This layer has no threshold to vary", {palette::faint, Font::small});
  } else if (const auto perturbation = choose_perturbation(*threshold, step_result, editor.document.perturbation)) {
    draw_margin_editor(ui, editor, last_row, *perturbation);
  }
}

}  // namespace limen::gui
