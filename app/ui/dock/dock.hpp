#pragma once

#include <chrono>

#include "app/ui/dock/classes_tab.hpp"
#include "app/ui/dock/colour_tab.hpp"
#include "app/ui/dock/histogram_tab.hpp"
#include "app/ui/dock/objects_tab.hpp"
#include "app/ui/dock/performance_tab.hpp"

namespace limen::gui {

/// The tabs below the image. Its top edge can be dragged.
class Dock {
 public:
  /// The dock's height within `available_rect`.
  static float compute_height(const Ui& ui, const Preferences& preferences, const Rect& available_rect);

  /// After a drag it waits up to `timeout` for the new preview. Throws DeviceError.
  void draw_dock(Ui& ui, const EditorContext& editor, const FrameStatistics& statistics, const Rect& area,
                 std::chrono::microseconds timeout);

 private:
  HistogramTab histogram_;
  ObjectsTab objects_;
  ClassesTab classes_;
  ColourTab colour_;
  PerformanceTab performance_;
};

}  // namespace limen::gui
