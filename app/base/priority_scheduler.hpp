#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

namespace limen::gui {

enum class Priority {
  /// Never waits. Queries are suspended while it has tasks, and for a short time afterwards.
  preview,
  /// File access and dialogs, which neither wait nor suspend anything.
  io,
  /// Never waits, but its parallel loops yield their threads to those of the preview.
  tiles,
  // The queries, highest priority first. Each also waits for those before it.
  bandwidth,
  backend_comparison,
  table,
  method_level,
  colours,
  sensitivity,
  fitting,
  gallery,
  thumbnail,
  sweep,
};

/// Decides which of the window's background tasks may run. Thread-safe. It must outlive its queues.
class PriorityScheduler {
 public:
  class Queue;

  /// Suspends the queries even while the preview is idle.
  void set_paused(bool is_paused);

 private:
  using Clock = std::chrono::steady_clock;

  /// Needs `mutex_`.
  bool is_query_blocked(Priority priority) const;

  /// Also guards the state of each queue.
  std::mutex mutex_;
  std::condition_variable_any turn_changed_;
  std::vector<const Queue*> queues_;
  Clock::time_point resume_time_;
  bool is_paused_ = false;
};

/// Runs tasks in order at one priority. It has a thread of its own, because a suspended task keeps its stack. Declare
/// it after the members that its tasks use.
class PriorityScheduler::Queue {
 public:
  /// It may throw only OperationCancelled.
  using Task = std::move_only_function<void(const std::stop_token&)>;
  /// Whether the destructor triggers the tasks' stop tokens. In both cases it waits for all tasks.
  enum class ExitPolicy { cancel_tasks, finish_tasks };

  Queue(PriorityScheduler& scheduler, Priority priority, ExitPolicy exit_policy = ExitPolicy::cancel_tasks);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// Returns the source of the task's stop token. A cancelled task still starts, unless it is a query.
  std::stop_source post_task(Task task);
  /// Destroys the tasks that have not started.
  void clear_pending_tasks();
  void cancel_running_task();
  void wait_until_idle(std::chrono::microseconds timeout);
  /// For a running query: blocks while it is suspended. Throws OperationCancelled once `stop` is triggered.
  void wait_for_turn(const std::stop_token& stop);

 private:
  friend PriorityScheduler;

  struct PendingTask {
    Task task;
    std::stop_source stop_source = {};
  };

  /// Needs the scheduler's mutex.
  bool is_busy() const { return running_stop_source_ || !pending_tasks_.empty(); }
  void notify_if_idle();
  void run_worker_loop();
  void run_task(PendingTask pending);

  PriorityScheduler* scheduler_;
  Priority priority_;
  ExitPolicy exit_policy_;
  std::condition_variable state_changed_;
  std::deque<PendingTask> pending_tasks_;
  std::optional<std::stop_source> running_stop_source_;
  bool is_exiting_ = false;
  std::thread thread_;
};

using TaskQueue = PriorityScheduler::Queue;

}  // namespace limen::gui
