#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <latch>

#include "app/base/priority_scheduler.hpp"

namespace limen::gui {
namespace {

using namespace std::chrono_literals;

/// Longer than the scheduler's delay after a preview.
constexpr auto suspension_test_time = 250ms;
constexpr auto completion_timeout = 30s;

TEST(PriorityScheduler, SuspendsQueryWhilePreviewOrHigherPriorityQueryRuns) {
  for (const Priority blocking_priority : {Priority::preview, Priority::table}) {
    PriorityScheduler scheduler;
    std::latch release(1);
    std::promise<void> query_start;
    TaskQueue blocking_queue(scheduler, blocking_priority);
    TaskQueue query_queue(scheduler, Priority::sweep);
    blocking_queue.post_task([&](const std::stop_token&) { release.wait(); });
    query_queue.post_task([&](const std::stop_token&) { query_start.set_value(); });
    const std::future<void> started = query_start.get_future();
    EXPECT_EQ(started.wait_for(suspension_test_time), std::future_status::timeout);
    release.count_down();
    EXPECT_EQ(started.wait_for(completion_timeout), std::future_status::ready);
  }
}

TEST(PriorityScheduler, PauseSuspendsOnlyQueriesAndCancelledQueryNeverStarts) {
  PriorityScheduler scheduler;
  scheduler.set_paused(true);
  std::atomic<int> run_count = 0;
  for (const Priority priority : {Priority::preview, Priority::io, Priority::tiles}) {
    TaskQueue queue(scheduler, priority);
    queue.post_task([&](const std::stop_token&) { ++run_count; });
    queue.wait_until_idle(completion_timeout);
  }
  EXPECT_EQ(run_count, 3);

  TaskQueue query_queue(scheduler, Priority::table);
  std::stop_source stop_source = query_queue.post_task([&](const std::stop_token&) { ++run_count; });
  query_queue.wait_until_idle(suspension_test_time);
  stop_source.request_stop();
  scheduler.set_paused(false);
  query_queue.wait_until_idle(completion_timeout);
  EXPECT_EQ(run_count, 3);
}

TEST(PriorityScheduler, DestructorRunsAllTasksAndCancelsThemOnlyIfItsPolicySaysSo) {
  for (const auto policy : {TaskQueue::ExitPolicy::cancel_tasks, TaskQueue::ExitPolicy::finish_tasks}) {
    PriorityScheduler scheduler;
    std::vector<std::stop_token> tokens;
    {
      TaskQueue queue(scheduler, Priority::io, policy);
      for (int i = 0; i < 3; ++i) {
        queue.post_task([&](const std::stop_token& stop) {
          if (policy == TaskQueue::ExitPolicy::cancel_tasks) {
            while (!stop.stop_requested()) std::this_thread::yield();
          }
          tokens.push_back(stop);
        });
      }
    }
    ASSERT_EQ(tokens.size(), 3U);
    EXPECT_EQ(tokens.back().stop_requested(), policy == TaskQueue::ExitPolicy::cancel_tasks);
  }
}

}  // namespace
}  // namespace limen::gui
