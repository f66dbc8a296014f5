#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "app/base/priority_scheduler.hpp"
#include "app/model/preview/preview.hpp"
#include "app/model/tasks/ui_event_queue.hpp"

namespace limen::gui {

/// Computes previews in the background. A new request replaces one that has not started, while a running one finishes,
/// so a drag always shows progress. Only one that has already run for a second is cancelled.
class PreviewWorker {
 public:
  PreviewWorker(Evaluator& evaluator, PriorityScheduler& scheduler, UiEventQueue& event_queue)
      : evaluator_(&evaluator), event_queue_(&event_queue), queue_(scheduler, Priority::preview) {}
  PreviewWorker(const PreviewWorker&) = delete;
  PreviewWorker& operator=(const PreviewWorker&) = delete;
  ~PreviewWorker() { release_image(); }

  void post_request(EvaluationRequest request, PreviewOptions options);
  /// Frees the results of the last request.
  void release_image();
  /// The running preview ends after its current step or plane.
  void cancel_preview() { queue_.cancel_running_task(); }
  double get_fraction_done() const { return fraction_done_; }
  /// The newest preview that has not been taken. Waits up to `timeout` for the last request.
  std::optional<Preview> take_preview(std::chrono::microseconds timeout = {});

 private:
  void replace_task(TaskQueue::Task task);
  void run_request(const EvaluationRequest& request, const PreviewOptions& options, const std::stop_token& stop);

  Evaluator* evaluator_;
  UiEventQueue* event_queue_;
  std::atomic<double> fraction_done_ = 0;
  /// Only for tasks. It keeps the results that the next request is likely to share in the Evaluator's cache.
  Preview previous_preview_;

  std::mutex mutex_;
  std::optional<Preview> completed_preview_;
  /// Empty while no request runs.
  std::optional<std::chrono::steady_clock::time_point> start_time_;
  bool is_superseded_ = false;

  TaskQueue queue_;
};

}  // namespace limen::gui
