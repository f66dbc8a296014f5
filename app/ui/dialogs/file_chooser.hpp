#pragma once

#include <chrono>

#include "app/base/priority_scheduler.hpp"
#include "app/model/tasks/ui_event_queue.hpp"
#include "app/ui/dialogs/built_in_dialog.hpp"
#include "app/ui/dialogs/portal.hpp"

namespace limen::gui {

/// Requests paths through the desktop portal, or through the built-in dialog if the portal is missing or fails.
class FileChooser {
 public:
  FileChooser(UiEventQueue& event_queue, PriorityScheduler& scheduler)
      : event_queue_(&event_queue), portal_queue_(scheduler, Priority::io) {}

  /// If a previous portal request has been pending for some seconds, cancels it and shows the built-in dialog.
  /// Otherwise does nothing while a previous request is pending.
  void request_paths(FileRequest request);
  void draw_dialog(Ui& ui);

 private:
  struct PortalCall {
    std::chrono::steady_clock::time_point start_time = std::chrono::steady_clock::now();
    std::stop_source stop = {};
    /// At `start_time`.
    bool had_focus = false;
    /// The only evidence that the portal showed a dialog.
    bool has_lost_focus = false;
  };

  void handle_response(const FileRequest& request, const PortalResponse& response);

  UiEventQueue* event_queue_;
  std::optional<PortalCall> portal_call_;
  /// Whether the previous portal call was aborted too.
  bool was_aborted_ = false;
  std::optional<BuiltInDialog> dialog_;
  TaskQueue portal_queue_;
};

}  // namespace limen::gui
