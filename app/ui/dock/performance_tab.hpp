#pragma once

#include <optional>

#include "app/ui/editor_context.hpp"
#include "app/ui/frame_statistics.hpp"

namespace limen::gui {

/// Each step's time and bandwidth, the memory and transfers of the back end, and the latency of recent changes.
class PerformanceTab {
 public:
  /// Requires a displayed image. Throws DeviceError.
  void draw_tab(Ui& ui, const EditorContext& editor, const FrameStatistics& statistics, Rect header, Rect body);

 private:
  void draw_backend_comparison(Ui& ui, const EditorContext& editor, Rect header);

  int run_count_ = 0;
  bool is_comparing_ = false;
  /// The outcome of the last comparison, and the StepResult::cache_key of the result that it was made for.
  std::string comparison_text_;
  std::string comparison_help_;
  uint64_t compared_key_ = 0;
};

}  // namespace limen::gui
