#include "app/model/tasks/task_tracker.hpp"

#include <ranges>
#include <utility>

#include "gpu/core/error.hpp"

namespace limen::gui {

void TaskTracker::run_task(TaskQueue& queue, std::string activity_text, Task task) {
  ++running_task_count_;
  const int task_id = next_task_id_++;
  std::stop_source stop_source = queue.post_task([this, task_id, task = std::move(task)](const std::stop_token& stop) {
    Completion completion;
    try {
      completion = task(stop);
    } catch (const OperationCancelled&) {
      completion = [] {};
    } catch (const std::exception& error) {
      completion = [this, message = std::string(error.what())] { notices_->add_notice(Notice::Kind::error, message); };
    }
    event_queue_->post_callback([this, task_id, completion = std::move(completion)] {
      --running_task_count_;
      activity_stop_sources_.erase(task_id);
      completion();
    });
  });
  if (activity_text.empty()) return;
  activity_ = {std::move(activity_text)};
  activity_stop_sources_.emplace(task_id, std::move(stop_source));
}

void TaskTracker::post_notice(Notice::Kind kind, std::string text) {
  event_queue_->post_callback([this, kind, text = std::move(text)] { notices_->add_notice(kind, text); });
}

void TaskTracker::post_progress(std::string text, double fraction_done) {
  event_queue_->post_callback([this, fraction_done, text = std::move(text)] {
    activity_.text = text;
    activity_.fraction_done = fraction_done;
  });
}

void TaskTracker::cancel_activities() {
  for (std::stop_source& source : activity_stop_sources_ | std::views::values) source.request_stop();
}

}  // namespace limen::gui
