#include "app/ui/dock/curve_plot.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/ui/dock/axes.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr ImU32 count_colour = palette::accent;
constexpr ImU32 area_colour = palette::text;

std::string format_object_count(const MaskStatistics& statistics) {
  return format_count_with_noun(statistics.object_count, "object");
}
std::string format_area_fraction(const MaskStatistics& statistics) {
  return std::format("{:.1f}% area", 100 * statistics.area_fraction);
}

/// Thresholds within the noise give object counts that would flatten the rest of the curve, so counts above this limit
/// are clipped.
uint32_t compute_count_axis_limit(const ThresholdSweep& sweep) {
  std::vector<uint32_t> counts;
  for (const ThresholdSweep::Point& point : sweep.points) {
    if (point.statistics.object_count > 1) counts.push_back(point.statistics.object_count);
  }
  std::ranges::sort(counts);
  uint32_t typical_count = counts.empty() ? 1 : counts[counts.size() * 2 / 3];
  for (const ThresholdSweep::StableInterval& interval : sweep.stable_count_intervals)
    typical_count = std::max(typical_count, interval.midpoint.statistics.object_count);
  return std::max(typical_count * 3, 50U);
}

/// At the top of `plot`, on the side away from the pointer.
void draw_curve_legend(Ui& ui, const Rect& plot, std::string_view level, std::string_view count,
                       std::string_view area) {
  const float margin = ui.scale_px(metrics::gap);
  const float level_width = level.empty() ? 0 : measure_text(ui, level, Font::small).x + margin;
  const float width = margin + level_width + measure_legend_entry(ui, count) + measure_legend_entry(ui, area);
  const bool is_left = !level.empty() && ImGui::GetIO().MousePos.x > plot.right - width - 2 * margin;
  Rect row = Rect::make_from_corner({is_left ? plot.left : plot.right - width - margin, plot.top},
                                    {width, ui.scale_px(curve_legend_height)});
  fill_rounded_rect(ui, row, palette::label_background);
  row.cut_left_strip(margin);
  draw_text(ui, row.cut_left_strip(level_width), level, caption_style);
  draw_legend_entry(ui, row, count, count_colour);
  draw_legend_entry(ui, row, area, area_colour);
}

}  // namespace

void draw_curves(Ui& ui, const ValueAxis& axis, const ThresholdSweep& sweep, bool is_up_to_date, double value_offset) {
  if (sweep.points.size() < 2) return;
  const Rect& plot = axis.plot;
  MaskStatistics axis_max{1, 1e-9};
  for (const auto& [level, statistics] : sweep.points) {
    axis_max = {std::max(axis_max.object_count, statistics.object_count),
                std::max(axis_max.area_fraction, statistics.area_fraction)};
  }
  if (const uint32_t limit = compute_count_axis_limit(sweep); axis_max.object_count / 2 > limit)
    axis_max.object_count = limit;
  const Rect curve_rect{plot.left, plot.top + ui.scale_px(curve_legend_height + 1), plot.right, plot.bottom - 1};
  draw_vertical_axis(ui, {curve_rect, 0, double(axis_max.object_count)}, Align::left, count_colour, 1);
  draw_vertical_axis(ui, {curve_rect, 0, 100 * axis_max.area_fraction}, Align::right, area_colour, 0, "%");
  const auto get_plot_point = [&](double level, double fraction) {
    return ImVec2{axis.compute_unclamped_x(level), VerticalAxis{curve_rect}.compute_y(fraction)};
  };
  std::vector<ImVec2> counts;
  std::vector<ImVec2> areas;
  for (const auto& [level, statistics] : sweep.points) {
    counts.push_back(get_plot_point(level, std::min(double(statistics.object_count) / axis_max.object_count, 2.0)));
    areas.push_back(get_plot_point(level, statistics.area_fraction / axis_max.area_fraction));
  }
  {
    const ClipScope clip({plot.left, plot.top + ui.scale_px(curve_legend_height), plot.right, plot.bottom});
    draw_line(ui, areas, is_up_to_date ? area_colour : palette::faint);
    draw_line(ui, counts, is_up_to_date ? count_colour : palette::faint);
  }

  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const bool is_hovered =
      ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(plot.get_min_corner(), plot.get_max_corner());
  if (!is_hovered || pointer.x < counts.front().x - ui.scale_px(4) || pointer.x > counts.back().x + ui.scale_px(4)) {
    return draw_curve_legend(ui, plot, "", "Objects (left)", "Area (right)");
  }
  const auto get_distance = [&](ImVec2 point) { return std::abs(point.x - pointer.x); };
  const auto nearest = size_t(std::ranges::min_element(counts, {}, get_distance) - counts.begin());
  ImGui::GetWindowDrawList()->AddCircleFilled(areas[nearest], ui.scale_px(4), area_colour);
  ImGui::GetWindowDrawList()->AddCircleFilled(counts[nearest], ui.scale_px(4), count_colour);
  const auto& [level, statistics] = sweep.points[nearest];
  draw_curve_legend(ui, plot, "At " + format_value(level + value_offset), format_object_count(statistics),
                    format_area_fraction(statistics));
}

std::optional<double> draw_stable_intervals(Ui& ui, const ValueAxis& axis, Rect lanes, const ThresholdSweep& sweep,
                                            double value_offset) {
  std::optional<double> clicked;
  const float height = std::floor(lanes.get_height() / 2);
  const auto draw_lane = [&](std::string_view name, std::span<const ThresholdSweep::StableInterval> intervals,
                             ImU32 colour, std::string (*format_statistics)(const MaskStatistics&)) {
    const Rect lane = lanes.cut_top_strip(height);
    for (size_t i = 0; i < intervals.size(); ++i) {
      const auto& [low, high, middle] = intervals[i];
      const Rect box{axis.compute_x(low) + 1, lane.top, axis.compute_x(high) - 1, lane.bottom - ui.scale_px(2)};
      if (box.get_width() < ui.scale_px(4)) continue;
      if (add_hit_area(ui, std::format("steady.{}.{}", name, i), box)) clicked = middle.level;
      const std::string text = format_statistics(middle.statistics);
      fill_rect(box, replace_alpha(colour, ImGui::IsItemHovered() ? 90 : 40), ui.scale_px(4));
      add_tooltip(ui, std::format("The {} is steady from {} to {}, at about {}.\nClick to move the threshold to {}.",
                                  name, format_value(low + value_offset), format_value(high + value_offset), text,
                                  format_value(middle.level + value_offset)));
      for (const std::string& label : {"Steady: about " + text, text, text.substr(0, text.find(' '))}) {
        if (measure_text(ui, label, Font::small).x + ui.scale_px(6) > box.get_width()) continue;
        draw_text(ui, box, label, {colour, Font::small, Align::centre});
        break;
      }
    }
  };
  draw_lane("count", sweep.stable_count_intervals, count_colour, format_object_count);
  draw_lane("area", sweep.stable_area_intervals, area_colour, format_area_fraction);
  return clicked;
}

}  // namespace limen::gui
