#include "app/ui/latency_meter.hpp"

namespace limen::gui {

void LatencyMeter::begin_frame(const PreviewController& previews) {
  const Preview* preview = previews.get_displayed_preview();
  start_downloaded_bytes_ = preview ? preview->evaluation.get_backend().get_downloaded_bytes() : 0;
  shown_request_ = preview ? std::optional(preview->request) : std::nullopt;
  if (!previews.is_preview_pending() && !previews.is_preview_stale()) start_time_ = std::chrono::steady_clock::now();
}

bool LatencyMeter::end_frame(const PreviewController& previews, const ImageRenderer& renderer) {
  statistics_.fill_milliseconds = renderer.get_fill_milliseconds();
  statistics_.display_path = renderer.get_display_path();
  const Preview* preview = previews.get_displayed_preview();
  const std::optional<EvaluationRequest> previous = std::exchange(shown_request_, std::nullopt);
  if (!preview || !previous || preview->request.image != previous->image ||
      preview->request.backend != previous->backend || preview->request.recipe == previous->recipe) {
    return false;
  }
  glFinish();
  const auto now = std::chrono::steady_clock::now();
  // During a drag on a slow image, the next result was requested no earlier than the frame that showed the last one.
  const std::chrono::duration<double, std::milli> latency = now - std::exchange(start_time_, now);
  std::deque<double>& latencies = statistics_.latency_milliseconds;
  latencies.push_back(latency.count());
  if (latencies.size() > FrameStatistics::max_latency_count) latencies.pop_front();
  statistics_.downloaded_bytes = preview->evaluation.get_backend().get_downloaded_bytes() - start_downloaded_bytes_;
  return true;
}

}  // namespace limen::gui
