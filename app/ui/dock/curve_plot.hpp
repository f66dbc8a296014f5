#pragma once

#include <optional>

#include "app/tuning/threshold_sweep.hpp"
#include "app/ui/dock/value_axis.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// The height reserved for the legend at the top of a plot.
inline constexpr float curve_legend_height = 20;

/// Plots the object count and the area fraction, with a legend that shows their values at the pointer.
void draw_curves(Ui& ui, const ValueAxis& axis, const ThresholdSweep& sweep, bool is_up_to_date, double value_offset);

/// Draws the stable intervals of count and area in two rows. Returns the middle level of the interval clicked.
std::optional<double> draw_stable_intervals(Ui& ui, const ValueAxis& axis, Rect lanes, const ThresholdSweep& sweep,
                                            double value_offset);

}  // namespace limen::gui
