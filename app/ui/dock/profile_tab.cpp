#include "app/ui/dock/profile_tab.hpp"

#include <cmath>
#include <format>

#include "app/model/editing/scale_from_line.hpp"
#include "app/ui/dock/axes.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/image/line_tool.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr int max_profile_sample_count = 4096;

void draw_length_editor(Ui& ui, const EditorContext& editor, Rect row) {
  const StepResult& result = editor.get_preview()->final_result;
  const LineSegment& line = *editor.state.line;
  if (editor.commands.is_enabled("pixel-size-to-all")) {
    editor.commands.draw_command_button(ui, "pixel-size-to-all", row.cut_right_strip(ui.scale_px(96)),
                                        {.label = "Use for all", .variant = Button::Variant::filled});
    row.cut_right_strip(ui.scale_px(4));
  }
  const auto typed = draw_value_box(ui, "line.length", row.cut_right_strip(ui.scale_px(104)),
                                    format_line_length(line, result.pixel_size));
  add_tooltip(ui, "Type the line's true length, such as 50 um, to set the image's scale");
  row.cut_right_strip(ui.scale_px(metrics::gap));
  draw_text(ui, row.cut_right_strip(measure_text(ui, "Known length").x), "Known length", label_style);
  const std::string angle = std::format("{:.1f}°", line.compute_angle(result.pixel_size));
  draw_text_if_it_fits(ui, row, std::format("{:.1f} px at {}", line.compute_length(), angle),
                       {palette::muted, Font::body, Align::centre});
  if (!typed) return;
  try {
    editor.document.set_pixel_size_override(compute_pixel_size_from_line(line, result, *typed));
    editor.notices.clear_input_error();
  } catch (const Error& error) {
    editor.notices.set_input_error(error.what());
  }
}

/// Draws each run of finite `values` as one line.
void draw_profile_curve(const Ui& ui, const VerticalAxis& axis, std::span<const double> values, ImU32 colour) {
  std::vector<ImVec2> points;
  for (size_t i = 0; i <= values.size(); ++i) {
    if (i < values.size() && std::isfinite(values[i])) {
      points.emplace_back(std::lerp(axis.plot.left, axis.plot.right, float(i) / float(values.size() - 1)),
                          axis.compute_y(values[i]));
    } else if (!points.empty()) {
      draw_line(ui, std::exchange(points, {}), colour);
    }
  }
}

void draw_selected_spans(const Rect& plot, const std::vector<bool>& is_selected, ImU32 colour) {
  const auto get_edge = [&](auto sample) {
    const float fraction = (float(sample - is_selected.begin()) - 0.5F) / float(is_selected.size() - 1);
    return std::lerp(plot.left, plot.right, std::clamp(fraction, 0.F, 1.F));
  };
  for (auto end = is_selected.begin(); end != is_selected.end();) {
    const auto begin = std::find(end, is_selected.end(), true);
    end = std::find(begin, is_selected.end(), false);
    if (begin != end) fill_rect({get_edge(begin), plot.top, get_edge(end), plot.bottom}, replace_alpha(colour, 36));
  }
}

/// The bounds of a global threshold, in file units.
std::vector<double> list_threshold_levels(const StepResult& result) {
  const ThresholdBounds bounds = result.threshold_bounds.value_or(ThresholdBounds{});
  std::vector<double> levels;
  for (const std::optional<double> bound : {bounds.low, bounds.high}) {
    if (bound) levels.push_back(*bound + result.value_offset);
  }
  return levels;
}

/// std::nullopt if no value is finite.
std::optional<VerticalAxis> fit_profile_axis(const Rect& plot, const LineProfile& profile,
                                             const std::vector<double>& levels) {
  VerticalAxis axis{plot, INFINITY, -INFINITY};
  for (const std::vector<double>* values : {&profile.values, &profile.levels, &levels}) {
    for (const double value : *values) {
      if (std::isfinite(value)) axis = {plot, std::min(axis.low, value), std::max(axis.high, value)};
    }
  }
  if (axis.low > axis.high) return {};
  const double margin = axis.high > axis.low ? (axis.high - axis.low) / 16 : std::max(std::abs(axis.low) / 100, 1.0);
  return VerticalAxis{plot, axis.low - margin, axis.high + margin};
}

}  // namespace

void draw_profile_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body) {
  draw_length_editor(ui, editor, header);
  const Preview& preview = *editor.get_preview();
  const StepResult& result = preview.final_result;
  const LineProfile profile =
      compute_line_profile(result, preview.surface, *editor.state.line, max_profile_sample_count);
  const std::vector<double> levels = list_threshold_levels(result);
  body.cut_bottom_strip(ui.scale_px(24));
  body.cut_left_strip(ui.scale_px(vertical_axis_width - metrics::gap));
  const std::optional<VerticalAxis> axis = fit_profile_axis(body, profile, levels);
  if (!axis) return draw_text(ui, body, "The line crosses no valid pixel", {palette::faint, Font::body, Align::centre});

  const ImU32 colour = get_selected_layer_colour(editor.document.layers, editor.preferences, &preview);
  const ValueAxis distance_axis{body, 0, editor.state.line->compute_length(result.pixel_size)};
  const std::string unit = " " + escape_non_printable(result.pixel_size.unit);
  fill_rect(body, palette::card, ui.scale_px(4));
  draw_selected_spans(body, profile.is_selected, colour);
  draw_horizontal_axis(ui, distance_axis, false, unit);
  draw_vertical_axis(ui, *axis, Align::left, palette::muted);
  draw_profile_curve(ui, *axis, profile.values, palette::text);
  draw_profile_curve(ui, *axis, profile.levels, colour);
  if (!profile.levels.empty()) ui.widget_rects["profile.surface"] = body;
  for (const double level : levels) {
    draw_profile_curve(ui, *axis, std::array{level, level}, colour);
    const ImVec2 centre{body.right - ui.scale_px(32), axis->compute_y(level)};
    draw_image_label(ui, centre, format_value(level), colour);
    ui.widget_rects["profile.level." + format_value(level)] = Rect::make_from_corner(centre, {1, 1});
  }

  add_hit_area(ui, "profile", body);
  if (!ImGui::IsItemHovered()) return;
  const float x = ImGui::GetIO().MousePos.x;
  const float fraction = std::clamp((x - body.left) / body.get_width(), 0.F, 1.F);
  const double value = profile.values[std::lround(fraction * float(profile.values.size() - 1))];
  const std::string value_text = std::isnan(value) ? "No data" : format_value(value);
  const std::string caption = std::format("{} at {:.4g}{}", value_text, distance_axis.convert_to_value(x), unit);
  const float offset = (measure_text(ui, caption, Font::small).x / 2 + ui.scale_px(8)) * (fraction < 0.5F ? 1 : -1);
  fill_rect({x, body.top, x + 1, body.bottom}, palette::faint);
  draw_image_label(ui, {x + offset, body.top + ui.scale_px(12)}, caption);
  ui.widget_rects["profile.value." + value_text] = body;
}

}  // namespace limen::gui
