#pragma once

#include "app/model/editing/measure_histogram.hpp"
#include "app/ui/toolkit/layout.hpp"

namespace limen::gui {

/// Adds to `column` the histogram of the measure that `step` limits, with a draggable handle for each limit.
void edit_limits(Ui& ui, Column& column, Step& step, const LimitKeys& limits, const MeasureHistogram& measure_histogram,
                 const std::string& id, ImU32 colour = palette::foreground_bars);

}  // namespace limen::gui
