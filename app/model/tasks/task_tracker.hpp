#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "app/base/priority_scheduler.hpp"
#include "app/model/tasks/notices.hpp"
#include "app/model/tasks/ui_event_queue.hpp"

namespace limen::gui {

/// Background work that the user is waiting for.
struct Activity {
  std::string text;
  /// 0 if it is unknown.
  double fraction_done = 0;
  std::chrono::steady_clock::time_point start_time = std::chrono::steady_clock::now();
};

/// Starts tasks that complete on the UI thread, and tracks their progress, errors and cancellation.
class TaskTracker {
 public:
  using Completion = std::function<void()>;
  using Task = std::function<Completion(const std::stop_token&)>;

  TaskTracker(UiEventQueue& event_queue, NoticeList& notices) : event_queue_(&event_queue), notices_(&notices) {}

  /// Runs `task` on `queue`, then its result on the UI thread. An exception becomes a notice. A task with an
  /// `activity_text` appears in get_activity() and can be cancelled.
  void run_task(TaskQueue& queue, std::string activity_text, Task task);

  // Any thread may call these two.
  void post_notice(Notice::Kind kind, std::string text);
  void post_progress(std::string text, double fraction_done);

  bool is_busy() const { return running_task_count_ > 0; }
  std::optional<Activity> get_activity() const {
    return activity_stop_sources_.empty() ? std::nullopt : std::optional(activity_);
  }
  void cancel_activities();

 private:
  UiEventQueue* event_queue_;
  NoticeList* notices_;
  int running_task_count_ = 0;
  int next_task_id_ = 0;
  /// By task id.
  std::map<int, std::stop_source> activity_stop_sources_;
  Activity activity_;
};

}  // namespace limen::gui
