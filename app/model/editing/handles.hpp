#pragma once

#include <string_view>
#include <vector>

#include "app/model/preview/preview.hpp"

namespace limen::gui {

/// A draggable histogram marker for one parameter of a global threshold.
struct ThresholdHandle {
  std::string_view key;
  /// The position in pixel values. For an unset bound: the level that the step computed, or else the end of the
  /// histogram.
  double level = 0;
  /// The level at which the parameter is 0. For an automatic threshold's offset, the level that the method computed.
  double base_level = 0;
  bool is_unset = false;
};

/// `preview` may be older than `threshold`; the handles use the parameter values of `threshold`.
std::vector<ThresholdHandle> get_threshold_handles(const Step& threshold, const Preview& preview);

/// Sets the handle's parameter so that the threshold is at `level`. For an automatic threshold, sets its offset. An
/// optional bound is unset if `level` is beyond its end of the histogram.
void drag_handle(Step& threshold, const ThresholdHandle& handle, double level, const Preview& preview);

/// Moves the threshold level reported by `preview` to `level`. A threshold without an offset handle becomes a manual
/// one.
void move_level(Step& threshold, double level, const Preview& preview);

}  // namespace limen::gui
