#include "app/base/priority_scheduler.hpp"

#include <algorithm>
#include <utility>

#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include "gpu/core/error.hpp"

namespace limen::gui {
namespace {

/// Longer than the gaps within a drag, and too short to be noticed.
constexpr std::chrono::milliseconds query_resume_delay(120);
/// A step cannot be interrupted, so the kernel must preempt a query when the preview gets work.
constexpr int query_niceness = 10;

bool is_query(Priority priority) { return priority >= Priority::table; }

}  // namespace

void PriorityScheduler::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_paused_, is_paused) && !is_paused) turn_changed_.notify_all();
}

bool PriorityScheduler::is_query_blocked(Priority priority) const {
  return is_paused_ || std::ranges::any_of(queues_, [&](const Queue* queue) {
           const Priority other = queue->priority_;
           return queue->is_busy() && (other == Priority::preview || (is_query(other) && other < priority));
         });
}

TaskQueue::Queue(PriorityScheduler& scheduler, Priority priority, ExitPolicy exit_policy)
    : scheduler_(&scheduler), priority_(priority), exit_policy_(exit_policy) {
  const std::scoped_lock lock(scheduler.mutex_);
  scheduler.queues_.push_back(this);
}

PriorityScheduler::Queue::~Queue() {
  std::unique_lock lock(scheduler_->mutex_);
  is_exiting_ = true;
  state_changed_.notify_all();
  std::vector<std::stop_source> stop_sources;
  if (exit_policy_ == ExitPolicy::cancel_tasks) {
    for (const PendingTask& pending : pending_tasks_) stop_sources.push_back(pending.stop_source);
    if (running_stop_source_) stop_sources.push_back(*running_stop_source_);
  }
  lock.unlock();
  for (std::stop_source& source : stop_sources) source.request_stop();
  if (thread_.joinable()) thread_.join();
  lock.lock();
  std::erase(scheduler_->queues_, this);
}

std::stop_source TaskQueue::post_task(Task task) {
  std::unique_lock lock(scheduler_->mutex_);
  if (!thread_.joinable()) thread_ = std::thread([this] { run_worker_loop(); });
  std::stop_source stop_source = pending_tasks_.emplace_back(std::move(task)).stop_source;
  lock.unlock();
  state_changed_.notify_all();
  return stop_source;
}

void TaskQueue::clear_pending_tasks() {
  // The tasks may own images, so they are destroyed after the lock is released.
  std::deque<PendingTask> cleared_tasks;
  const std::scoped_lock lock(scheduler_->mutex_);
  cleared_tasks.swap(pending_tasks_);
  if (!cleared_tasks.empty()) notify_if_idle();
}

void TaskQueue::cancel_running_task() {
  std::unique_lock lock(scheduler_->mutex_);
  std::optional<std::stop_source> stop_source = running_stop_source_;
  lock.unlock();
  if (stop_source) stop_source->request_stop();
}

void TaskQueue::wait_until_idle(std::chrono::microseconds timeout) {
  std::unique_lock lock(scheduler_->mutex_);
  state_changed_.wait_for(lock, timeout, [&] { return !is_busy(); });
}

void TaskQueue::wait_for_turn(const std::stop_token& stop) {
  std::unique_lock lock(scheduler_->mutex_);
  while (true) {
    scheduler_->turn_changed_.wait(lock, stop, [&] { return !scheduler_->is_query_blocked(priority_); });
    if (stop.stop_requested()) throw OperationCancelled();
    const Clock::time_point resume_time = scheduler_->resume_time_;
    if (Clock::now() >= resume_time) return;
    scheduler_->turn_changed_.wait_until(lock, stop, resume_time, [] { return false; });
  }
}

void TaskQueue::notify_if_idle() {
  if (is_busy()) return;
  if (priority_ == Priority::preview) scheduler_->resume_time_ = Clock::now() + query_resume_delay;
  state_changed_.notify_all();
  scheduler_->turn_changed_.notify_all();
}

void TaskQueue::run_worker_loop() {
  if (is_query(priority_)) setpriority(PRIO_PROCESS, id_t(gettid()), query_niceness);
  std::unique_lock lock(scheduler_->mutex_);
  while (true) {
    state_changed_.wait(lock, [&] { return is_exiting_ || !pending_tasks_.empty(); });
    if (pending_tasks_.empty()) return;
    PendingTask pending = std::move(pending_tasks_.front());
    pending_tasks_.pop_front();
    running_stop_source_ = pending.stop_source;
    lock.unlock();
    run_task(std::move(pending));
    lock.lock();
    running_stop_source_.reset();
    notify_if_idle();
  }
}

void TaskQueue::run_task(PendingTask pending) try {
  const std::stop_token stop = pending.stop_source.get_token();
  if (priority_ < Priority::tiles) return pending.task(stop);
  if (is_query(priority_)) wait_for_turn(stop);
  // TBB's workers leave this low-priority arena whenever the preview has tasks.
  tbb::task_arena arena(tbb::task_arena::automatic, 1, tbb::task_arena::priority::low);
  arena.execute([&] { pending.task(stop); });
} catch (const OperationCancelled&) {  // NOLINT(bugprone-empty-catch): whoever cancelled it expects no result.
}

}  // namespace limen::gui
