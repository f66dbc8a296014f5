#pragma once

#include <deque>
#include <optional>

#include "app/render/sample_texture.hpp"

namespace limen::gui {

/// What the frame loop measures for the Performance tab.
struct FrameStatistics {
  static constexpr size_t max_latency_count = 200;

  /// From reading the input that changed the recipe until the frame with its result was drawn; the newest last.
  std::deque<double> latency_milliseconds;
  /// Copied from the device to the host, by any thread, in the last frame that showed a new result.
  size_t downloaded_bytes = 0;
  /// See ImageRenderer.
  double fill_milliseconds = 0;
  std::optional<DisplayPath> display_path;
};

}  // namespace limen::gui
