#pragma once

#include <chrono>

#include "app/model/preview/preview_controller.hpp"
#include "app/render/image_renderer.hpp"
#include "app/ui/frame_statistics.hpp"

namespace limen::gui {

/// Fills FrameStatistics from the frames of the window.
class LatencyMeter {
 public:
  /// Call before the frame's input is read.
  void begin_frame(const PreviewController& previews);
  /// Call after the frame has been drawn. If the frame shows a new result, it waits for OpenGL and returns true.
  bool end_frame(const PreviewController& previews, const ImageRenderer& renderer);

  const FrameStatistics& get_statistics() const { return statistics_; }

 private:
  FrameStatistics statistics_;
  /// At the start of the first frame since the preview was last up to date.
  std::chrono::steady_clock::time_point start_time_;
  size_t start_downloaded_bytes_ = 0;
  std::optional<EvaluationRequest> shown_request_;
};

}  // namespace limen::gui
