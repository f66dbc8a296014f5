#pragma once

#include <string_view>

#include "app/ui/dock/value_axis.hpp"
#include "app/ui/toolkit/paint.hpp"

namespace limen::gui {

/// The margin beside a plot that the labels of a vertical axis need, at 96 DPI.
inline constexpr float vertical_axis_width = 44;

/// Ticks at round values below the plot.
void draw_horizontal_axis(Ui& ui, const ValueAxis& axis, bool is_integer, std::string_view suffix = {});

struct VerticalAxis {
  Rect plot;
  double low = 0;
  double high = 1;

  float compute_y(double value) const { return plot.bottom - float((value - low) / (high - low)) * plot.get_height(); }
};

/// Labels at round values, at least `min_step` apart, beside the plot. Those on the left have grid lines.
void draw_vertical_axis(Ui& ui, const VerticalAxis& axis, Align side, ImU32 colour, double min_step = 0,
                        std::string_view suffix = {});

}  // namespace limen::gui
