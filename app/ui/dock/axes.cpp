#include "app/ui/dock/axes.hpp"

#include <format>

#include "gpu/core/rounding.hpp"

namespace limen::gui {
namespace {

/// Calls `visit` for the multiples of a round step, near `approximate_step`, from `low` to `high`.
void visit_round_values(double low, double high, double approximate_step, double min_step, auto&& visit) {
  if (!(approximate_step > 0)) return;
  const double step = std::max(round_to_nice_number(approximate_step), min_step);
  const double first = std::ceil(low / step);
  for (int i = 0; i <= int((high - low) / step); ++i) {
    const double value = (first + i) * step + 0.0;
    if (value <= high) visit(value);
  }
}

}  // namespace

void draw_horizontal_axis(Ui& ui, const ValueAxis& axis, bool is_integer, std::string_view suffix) {
  visit_round_values(
      axis.low, axis.high, axis.get_span() * ui.scale_px(100) / axis.plot.get_width(), is_integer ? 1 : 0,
      [&](double value) { draw_tick(ui, axis.plot, axis.compute_x(value), format_value(value).append(suffix)); });
}

void draw_vertical_axis(Ui& ui, const VerticalAxis& axis, Align side, ImU32 colour, double min_step,
                        std::string_view suffix) {
  const Rect& plot = axis.plot;
  const float width = ui.scale_px(vertical_axis_width + 2);
  const float gap = ui.scale_px(4);
  const float left = side == Align::left ? plot.left - gap - width : plot.right + gap;
  const double approximate_step = (axis.high - axis.low) * ui.scale_px(32) / plot.get_height();
  visit_round_values(axis.low, axis.high, approximate_step, min_step, [&](double value) {
    const float y = std::round(axis.compute_y(value));
    const bool is_large = std::abs(value) >= 1e5 && std::fmod(value, 1000) == 0;
    const std::string label =
        std::format("{}{}{}", format_value(is_large ? value / 1000 : value), is_large ? "k" : "", suffix);
    const Rect box = Rect{left, y, left + width, y}.make_centred_row(ui.scale_px(14));
    ui.widget_rects[std::format("axis.{}.{}", side == Align::left ? "left" : "right", label)] = box;
    draw_text(ui, box, label, {colour, Font::small, side == Align::left ? Align::right : Align::left});
    if (side == Align::left) fill_rect({plot.left, y, plot.right, y + 1}, palette::hover);
  });
}

}  // namespace limen::gui
