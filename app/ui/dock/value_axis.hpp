#pragma once

#include <algorithm>
#include <cmath>

#include "app/ui/toolkit/rect.hpp"

namespace limen::gui {

/// Maps pixel values to the width of a plot.
struct ValueAxis {
  Rect plot;
  double low = 0;
  double high = 1;

  double get_span() const { return high - low; }
  double convert_to_value(float x) const { return low + (x - plot.left) / plot.get_width() * get_span(); }
  /// Beyond the plot for a value that is out of view.
  float compute_unclamped_x(double value) const {
    return plot.left + float((value - low) / get_span()) * plot.get_width();
  }
  float compute_x(double value) const { return std::round(compute_unclamped_x(std::clamp(value, low, high))); }
};

}  // namespace limen::gui
