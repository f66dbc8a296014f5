#include "app/model/preview/preview_worker.hpp"

#include <algorithm>
#include <utility>

namespace limen::gui {

void PreviewWorker::post_request(EvaluationRequest request, PreviewOptions options) {
  replace_task([this, options = std::move(options), request = std::move(request)](const std::stop_token& stop) {
    run_request(request, options, stop);
  });
}

void PreviewWorker::release_image() {
  replace_task([this](const std::stop_token&) { previous_preview_ = {}; });
}

void PreviewWorker::replace_task(TaskQueue::Task task) {
  constexpr std::chrono::seconds supersede_timeout(1);
  queue_.clear_pending_tasks();
  {
    const std::scoped_lock lock(mutex_);
    if (start_time_ && std::chrono::steady_clock::now() - *start_time_ > supersede_timeout) {
      is_superseded_ = true;
      queue_.cancel_running_task();
    }
  }
  queue_.post_task(std::move(task));
}

std::optional<Preview> PreviewWorker::take_preview(std::chrono::microseconds timeout) {
  if (timeout.count() > 0) queue_.wait_until_idle(timeout);
  const std::scoped_lock lock(mutex_);
  return std::exchange(completed_preview_, std::nullopt);
}

void PreviewWorker::run_request(const EvaluationRequest& request, const PreviewOptions& options,
                                const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  start_time_ = std::chrono::steady_clock::now();
  is_superseded_ = false;
  lock.unlock();

  fraction_done_ = 0;
  if (previous_preview_.request.image != request.image) previous_preview_ = {};
  const auto report_progress = [this](double fraction) { fraction_done_ = fraction; };
  Preview preview = compute_preview(*evaluator_, request, options, {stop, report_progress}, &previous_preview_);
  // The older preview is freed after the lock is released.
  const Preview older_preview = std::exchange(previous_preview_, preview);

  lock.lock();
  start_time_.reset();
  const bool is_incomplete = std::ranges::any_of(preview.layer_errors, std::not_fn(&std::string::empty));
  if (!is_superseded_ || !is_incomplete) completed_preview_ = std::move(preview);
  lock.unlock();
  event_queue_->wake_ui_thread();
}

}  // namespace limen::gui
