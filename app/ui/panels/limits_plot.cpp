#include "app/ui/panels/limits_plot.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "app/model/document/step_list.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

struct LimitHandle {
  std::string_view key;
  /// From 0 to 1.
  double position;
  bool is_open;
};

std::vector<LimitHandle> make_limit_handles(const Step& step, const LimitKeys& limits,
                                            const MeasureHistogram& measure_histogram) {
  std::vector<LimitHandle> handles;
  for (const std::string_view key : {limits.low_key, limits.high_key}) {
    if (key.empty()) continue;
    const std::optional<double> value = find_field_by_key(step, key)->value;
    handles.push_back({key, value ? measure_histogram.convert_to_position(*value) : double(handles.size()), !value});
  }
  return handles;
}

void draw_measure_histogram(const Ui& ui, const Rect& plot, const MeasureHistogram& measure_histogram,
                            std::span<const LimitHandle> handles, bool keeps_within, ImU32 colour) {
  const double low = handles[0].position;
  const double high = handles.size() > 1 ? handles[1].position : 1;
  const bool has_no_limit = std::ranges::all_of(handles, &LimitHandle::is_open);
  const double max_scaled_count = std::sqrt(std::ranges::max(measure_histogram.counts));
  const auto get_x = [&](int bin) {
    return plot.left + std::round(plot.get_width() * float(bin) / MeasureHistogram::bin_count);
  };
  for (int bin = 0; bin < MeasureHistogram::bin_count; ++bin) {
    if (measure_histogram.counts[bin] == 0) continue;
    const double centre = (bin + 0.5) / MeasureHistogram::bin_count;
    const bool is_kept = has_no_limit || (centre >= low && centre <= high) == keeps_within;
    const float height = std::max(
        float(std::sqrt(measure_histogram.counts[bin]) / max_scaled_count) * plot.get_height(), ui.scale_px(2));
    fill_rect({get_x(bin), plot.bottom - std::round(height), get_x(bin + 1) - 1, plot.bottom},
              is_kept ? colour : palette::faint);
  }
  fill_rect(Rect::make_from_corner({plot.left, plot.bottom}, {plot.get_width(), 1}), palette::raised);
}

}  // namespace

void edit_limits(Ui& ui, Column& column, Step& step, const LimitKeys& limits, const MeasureHistogram& measure_histogram,
                 const std::string& id, ImU32 colour) {
  column.add_spacing(4);
  const Rect plot = column.allocate_row(44).make_inset(ui.scale_px(5), 0);
  const Rect range_labels = column.allocate_row(18);
  const auto get_x = [&](const LimitHandle& handle) { return plot.left + float(handle.position) * plot.get_width(); };

  std::vector<LimitHandle> handles = make_limit_handles(step, limits, measure_histogram);
  std::vector<float> knobs(std::from_range, handles | std::views::transform(get_x));
  const KnobDrag dragged = drag_nearest_knob(ui, id, plot, knobs);
  add_tooltip(
      ui, get_step_info(step).rejection == Rejection::none
              ? "The objects by this column. Drag a limit."
              : "The objects that reach this step, by this measure. Drag a limit; rejected objects stay as ghosts.");
  if (dragged.x) {
    const double position = (*dragged.x - plot.left) / plot.get_width();
    const Field field = *find_field_by_key(step, handles[dragged.nearest_index].key);
    if (field.is_optional && (dragged.nearest_index == 0 ? position < 0 : position > 1)) {
      set_parameter_value(step, field.param.key, std::nullopt);
    } else {
      const double value = measure_histogram.convert_to_rounded_value(std::clamp(position, 0.0, 1.0));
      drag_field(step, field.param.key, std::clamp(value, field.param.min, field.param.max));
    }
    handles = make_limit_handles(step, limits, measure_histogram);
  }

  draw_measure_histogram(ui, plot, measure_histogram, handles, limits.keeps_in_range, colour);
  for (size_t i = 0; i < handles.size(); ++i) {
    draw_handle(ui, plot, get_x(handles[i]), handles[i].is_open, dragged.is_highlighted && i == dragged.nearest_index);
  }
  draw_text(ui, range_labels, format_value(measure_histogram.range.low), caption_style);
  draw_text(ui, range_labels, format_value(measure_histogram.range.high), {palette::muted, Font::small, Align::right});
}

}  // namespace limen::gui
