#include "app/ui/dock/histogram_tab.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/editing/handles.hpp"
#include "app/ui/dock/axes.hpp"
#include "app/ui/dock/curve_plot.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/toolkit/widgets.hpp"
#include "gpu/core/rounding.hpp"

namespace limen::gui {
namespace {

/// In pixel values. With few bins the bars have gaps, so that a mask's 0 and 255 do not look like a continuous range.
double get_bar_width(const Histogram& histogram) {
  return histogram.step * std::min(1.0, histogram.get_bin_count() / 48.0);
}

ValueAxis compute_full_axis(const Rect& plot, const Histogram& histogram) {
  const double half_span =
      (std::max(histogram.get_max_value() - histogram.get_min_value(), histogram.step) + get_bar_width(histogram)) / 2;
  const double middle = std::midpoint(histogram.get_min_value(), histogram.get_max_value());
  return {plot, middle - half_span, middle + half_span};
}

struct Bar {
  float left;
  float right;
  double value;
  double count;
};

/// One bar per visible bin, or one per pixel column of the plot if there are fewer columns than bins.
std::vector<Bar> compute_bars(const ValueAxis& axis, const Histogram& histogram) {
  const auto find_bin = [&](double value) {
    return size_t(
        std::clamp(std::round((value - histogram.origin) / histogram.step), 0.0, histogram.get_bin_count() - 1.0));
  };
  const size_t start = find_bin(axis.low);
  const size_t bin_count = find_bin(axis.high) + 1 - start;
  const size_t count = std::min(bin_count, size_t(std::max(axis.plot.get_width(), 1.F)));
  std::vector<Bar> bars;
  bars.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const auto first = int(start + i * bin_count / count);
    const auto end = int(start + (i + 1) * bin_count / count);
    // The mean, as sums would show stripes where bars cover unequal numbers of bins.
    const double mean =
        double(std::reduce(histogram.counts.begin() + first, histogram.counts.begin() + end)) / (end - first);
    const double value = histogram.get_bin_value(first);
    const float left =
        count < bin_count ? axis.plot.left + float(i) : axis.compute_x(value - get_bar_width(histogram) / 2);
    bars.push_back(
        {left, count < bin_count ? left + 1 : axis.compute_x(value + get_bar_width(histogram) / 2), value, mean});
  }
  return bars;
}

bool is_within_bounds(const ThresholdBounds& bounds, double value) {
  return (!bounds.low || value > *bounds.low || (bounds.includes_low && value == *bounds.low)) &&
         (!bounds.high || value <= *bounds.high);
}

void draw_bars(const ValueAxis& axis, const StepResult& step_result, ImU32 layer_colour, bool logarithmic,
               bool is_backdrop) {
  const Rect& plot = axis.plot;
  const std::optional<ThresholdBounds>& bounds = step_result.threshold_bounds;
  if (bounds) {
    fill_rect({bounds->low ? axis.compute_x(*bounds->low) : plot.left, plot.top,
               bounds->high ? axis.compute_x(*bounds->high) : plot.right, plot.bottom},
              replace_alpha(layer_colour, 12));
  }
  const auto scale_count = [&](const Bar& bar) { return logarithmic ? std::log1p(bar.count) : bar.count; };
  const std::vector<Bar> bars = compute_bars(axis, step_result.gray.get_histogram());
  const double max_scaled_count = scale_count(std::ranges::max(bars, {}, &Bar::count));
  for (const Bar& bar : bars) {
    if (bar.count == 0) continue;
    const float height = std::ceil(float(scale_count(bar) / max_scaled_count) * plot.get_height() * 0.96F);
    const ImU32 colour =
        bounds && is_within_bounds(*bounds, bar.value) ? replace_alpha(layer_colour, 205) : palette::faint;
    fill_rect({bar.left, plot.bottom - height, bar.right, plot.bottom},
              is_backdrop ? replace_alpha(colour, 125) : colour);
  }
}

std::string describe_threshold_bounds(const StepResult& step_result, const StepEntry* threshold) {
  const std::optional<ThresholdBounds>& bounds = step_result.threshold_bounds;
  if (threshold && get_step_family(threshold->filter) == Family::local) return "Each pixel has its own threshold";
  if (threshold && get_step_family(threshold->filter) == Family::colour) return "Selected by colour";
  if (!bounds) return "";
  const auto format_bound = [&](double bound) { return format_value(bound + step_result.value_offset); };
  if (bounds->low && bounds->high)
    return std::format("Selected: {} to {}", format_bound(*bounds->low), format_bound(*bounds->high));
  return std::format("Selected: values {} {}",
                     bounds->high           ? "≤"
                     : bounds->includes_low ? "≥"
                                            : ">",
                     format_bound(bounds->threshold));
}

/// Returns the level of the stable interval that was clicked, if any.
std::optional<double> draw_threshold_sweep(Ui& ui, const EditorContext& editor, Rect& header, const Rect& lanes,
                                           const ValueAxis& axis) {
  const QueryResult<ThresholdSweep> sweep = editor.queries.request_sweep(axis.low, axis.high);
  const Rect progress_rect = header.cut_right_strip(ui.scale_px(48)).make_inset(ui.scale_px(6), 0);
  if (sweep.progress) draw_progress_bar(ui, progress_rect, *sweep.progress);
  if (!sweep.progress && (!sweep || (sweep->stable_count_intervals.empty() && sweep->stable_area_intervals.empty()))) {
    const bool has_objects = sweep && std::ranges::any_of(sweep->points, [](const auto& point) {
                               return point.statistics.object_count > 0;
                             });
    const std::string_view empty_message = sweep && sweep->warning ? describe_result_warning(*sweep->warning)
                                           : has_objects
                                               ? "No steady stretch: here the answer depends on the threshold."
                                               : "With these steps, no threshold selects anything.";
    draw_text(ui, lanes, sweep ? empty_message : sweep.error, {palette::muted, Font::small, Align::centre});
  }
  if (!sweep) return {};
  const StepResult& step_result = editor.get_preview()->final_result;
  const double value_offset = step_result.threshold_bounds ? step_result.value_offset : 0;
  draw_curves(ui, axis, *sweep.result, sweep.is_current, value_offset);
  return sweep.is_current ? draw_stable_intervals(ui, axis, lanes, *sweep.result, value_offset) : std::nullopt;
}

/// A local threshold has no level on the histogram, so its sweep is plotted against its primary parameter.
void draw_parameter_sweep(Ui& ui, const EditorContext& editor, Rect header, const Rect& lanes, const Rect& plot,
                          std::chrono::microseconds timeout) {
  Step& threshold = editor.document.get_steps().find_threshold_entry()->filter;
  // Use the previewed step: the primary parameter of a step that has not run may need a noise estimate, which would
  // block the UI thread.
  const Step* shown_threshold = find_threshold_step(editor.get_preview()->get_steps());
  if (!shown_threshold || !has_same_filter(*shown_threshold, threshold) || !editor.get_preview()->final_result.mask)
    return;
  const PrimaryParameter parameter = get_primary_parameter(*shown_threshold, editor.get_preview()->final_result.gray);
  const ValueAxis axis{plot, parameter.low, parameter.high};
  const auto get_value = [&] { return find_field_by_key(threshold, parameter.key)->value.value_or(parameter.value); };
  const KnobDrag dragged = drag_nearest_knob(ui, "histogram", plot, std::array{axis.compute_x(get_value())});
  if (dragged.x)
    threshold =
        parameter.set_clamped_value(threshold, round_to_multiple(axis.convert_to_value(*dragged.x), parameter.unit));

  editor.previews.update_preview(timeout);
  fill_rect(plot, palette::card, ui.scale_px(4));
  draw_horizontal_axis(ui, axis, parameter.unit == 1);
  if (const std::optional<double> level = draw_threshold_sweep(ui, editor, header, lanes, axis))
    threshold = parameter.set_clamped_value(threshold, *level);
  Rect below_legend = plot;
  below_legend.cut_top_strip(ui.scale_px(curve_legend_height));
  draw_handle(ui, below_legend, axis.compute_x(get_value()), false, dragged.is_highlighted, format_value(get_value()));
  draw_text_if_it_fits(ui, header, std::format("{}, by {}", get_step_info(threshold).title, parameter.key),
                       {palette::muted, Font::body, Align::centre});
}

}  // namespace

void HistogramTab::draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body,
                            std::chrono::microseconds timeout) {
  Preferences& preferences = editor.preferences;
  if (std::exchange(file_, editor.document.file).lock() != editor.document.file) zoom_.reset();
  StepEntry* threshold = editor.document.get_steps().find_threshold_entry();
  const Family family = threshold ? get_step_family(threshold->filter) : Family::colour;
  draw_toggles(ui, preferences, header, family);
  const auto get_histogram = [&]() -> const Histogram& {
    return editor.get_preview()->final_result.gray.get_histogram();
  };
  if (get_histogram().get_bin_count() == 0) return;

  const bool has_curve = preferences.shows_sweep && family != Family::colour && get_histogram().get_bin_count() > 1;
  const Rect lanes = body.cut_top_strip(has_curve ? ui.scale_px(34) : 0);
  body.cut_bottom_strip(ui.scale_px(24));
  if (has_curve) body = body.make_inset(ui.scale_px(vertical_axis_width - metrics::gap), 0);
  if (has_curve && family == Family::local) return draw_parameter_sweep(ui, editor, header, lanes, body, timeout);
  ValueAxis axis = compute_visible_axis(body, get_histogram());
  handle_zoom_and_pan(axis, get_histogram());
  axis = compute_visible_axis(body, get_histogram());

  const auto get_handles = [&] {
    return threshold && editor.get_layer_preview() ? get_threshold_handles(threshold->filter, *editor.get_preview())
                                                   : std::vector<ThresholdHandle>();
  };
  std::vector<float> knobs;
  for (const ThresholdHandle& handle : get_handles()) knobs.push_back(axis.compute_x(handle.level));
  const KnobDrag dragged = drag_nearest_knob(ui, "histogram", body, knobs);
  if (dragged.x)
    drag_handle(threshold->filter, get_handles()[dragged.nearest_index], axis.convert_to_value(*dragged.x),
                *editor.get_preview());

  editor.previews.update_preview(timeout);
  if (!editor.get_preview() || get_histogram().get_bin_count() == 0) return;
  const StepResult& step_result = editor.get_preview()->final_result;
  ValueAxis bars_axis = axis;
  bars_axis.plot.cut_top_strip(has_curve ? ui.scale_px(curve_legend_height) : 0);
  const ImU32 colour = get_selected_layer_colour(editor.document.layers, preferences, editor.get_preview());
  draw_bars(bars_axis, step_result, colour, preferences.is_histogram_logarithmic, has_curve);
  draw_horizontal_axis(ui, {axis.plot, axis.low + step_result.value_offset, axis.high + step_result.value_offset},
                       get_histogram().is_integer);
  if (const std::optional<double> level =
          has_curve ? draw_threshold_sweep(ui, editor, header, lanes, axis) : std::nullopt) {
    if (editor.get_layer_preview()) move_level(threshold->filter, *level, *editor.get_preview());
  }
  const std::vector<ThresholdHandle> current_handles = get_handles();
  for (size_t i = 0; i < current_handles.size(); ++i) {
    const bool is_out_of_view = current_handles[i].level < axis.low || current_handles[i].level > axis.high;
    draw_handle(ui, bars_axis.plot, axis.compute_x(current_handles[i].level),
                current_handles[i].is_unset || is_out_of_view, dragged.is_highlighted && i == dragged.nearest_index,
                format_value(current_handles[i].level + step_result.value_offset), float(i) * ui.scale_px(24));
  }
  draw_text_if_it_fits(ui, header, describe_threshold_bounds(step_result, threshold),
                       {palette::muted, Font::body, Align::centre});
}

void HistogramTab::draw_toggles(Ui& ui, Preferences& preferences, Rect& header, Family threshold) {
  const auto draw_toggle = [&](const char* id, std::string_view label, std::string_view help, bool& is_checked,
                               bool is_enabled) {
    const Button button_spec{
        .label = label, .help = help, .enabled = is_enabled, .is_checked = is_checked && is_enabled};
    if (draw_button(ui, id, header.cut_right_strip(measure_button_width(ui, button_spec)), button_spec))
      is_checked = !is_checked;
    header.cut_right_strip(ui.scale_px(4));
  };
  draw_toggle("histogram.log", "Log", "Logarithmic counts keep small peaks visible. Scroll over the plot to zoom.",
              preferences.is_histogram_logarithmic, threshold != Family::local || !preferences.shows_sweep);
  const bool has_level = threshold != Family::colour;
  draw_toggle("histogram.curve", "Curve",
              has_level ? "Plot the object count and the area against the threshold, through your later steps"
                        : "The curve needs a threshold on gray values",
              preferences.shows_sweep, has_level);
  const Button unzoom_button{.icon = Icon::zoom_out, .help = "Show all values"};
  if (zoom_ && draw_button(ui, "histogram.unzoom", header.cut_right_strip(measure_button_width(ui, unzoom_button)),
                           unzoom_button))
    zoom_.reset();
}

ValueAxis HistogramTab::compute_visible_axis(const Rect& plot, const Histogram& histogram) {
  const ValueAxis full_axis = compute_full_axis(plot, histogram);
  const double span = zoom_ ? zoom_->second - zoom_->first : full_axis.get_span();
  if (span >= full_axis.get_span() || span < 4 * histogram.step) zoom_.reset();
  if (!zoom_) return full_axis;
  const double low = std::clamp(zoom_->first, full_axis.low, full_axis.high - span);
  return {plot, low, low + span};
}

void HistogramTab::handle_zoom_and_pan(const ValueAxis& axis, const Histogram& histogram) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(axis.plot.get_min_corner(), axis.plot.get_max_corner()))
    return;
  if (io.MouseWheel != 0) {
    const double anchor = axis.convert_to_value(io.MousePos.x);
    const double factor = std::max(std::pow(0.75, io.MouseWheel), 8 * histogram.step / axis.get_span());
    zoom_ = {anchor - (anchor - axis.low) * factor, anchor + (axis.high - anchor) * factor};
  } else if (zoom_ && (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || ImGui::IsMouseDown(ImGuiMouseButton_Right))) {
    const double shift = io.MouseDelta.x / axis.plot.get_width() * axis.get_span();
    zoom_ = {axis.low - shift, axis.high - shift};
  }
}

}  // namespace limen::gui
