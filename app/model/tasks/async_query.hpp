#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "app/base/priority_scheduler.hpp"
#include "app/model/tasks/ui_event_queue.hpp"
#include "gpu/eval/evaluator.hpp"

namespace limen::gui {

/// Hashes of everything that a query's result depends on.
struct QueryKey {
  /// The plane, back end and layer. While only `task_key` changes, the previous result stays available.
  uint64_t input_key = 0;
  uint64_t task_key = 0;

  bool operator==(const QueryKey&) const = default;
};

/// The latest state of a query. Valid until the next frame.
template <class Result>
struct QueryResult {
  /// May be partial, or belong to an earlier key on the same plane.
  const Result* result = nullptr;
  /// Whether `result` belongs to the requested key.
  bool is_current = false;
  /// The completed fraction; empty unless the query is running.
  std::optional<double> progress = {};
  std::string_view error = {};

  explicit operator bool() const { return result != nullptr; }
  const Result* operator->() const { return result; }
};

/// A background computation that tracks the user's edits. It runs while each frame requests its key, and restarts when
/// the key changes. UI thread only.
class AsyncQuery {
 public:
  using SharedResult = std::shared_ptr<const void>;

  /// Callbacks that the task may call from the worker thread.
  struct Context {
    /// Their `on_progress` blocks while the query is suspended, and throws OperationCancelled.
    EvaluationOptions evaluation_options;
    /// Publishes `fraction_done` and a partial result, which may be null. Rate-limited, because each update triggers a
    /// redraw.
    std::function<void(double fraction_done, const std::function<SharedResult()>& make_partial_result)> report_progress;
  };

  /// Returns the result. An Error is reported in it; after a DeviceError the query restarts when it is next requested.
  using Task = std::function<SharedResult(const Context&)>;

  AsyncQuery(UiEventQueue& event_queue, PriorityScheduler& scheduler, Priority priority)
      : event_queue_(&event_queue), queue_(scheduler, priority) {}
  AsyncQuery(const AsyncQuery&) = delete;
  AsyncQuery& operator=(const AsyncQuery&) = delete;
  ~AsyncQuery() { stop_source_.request_stop(); }

  /// Calls `make_task` only if `query_key` has changed.
  template <class Result>
  QueryResult<Result> request_result(const QueryKey& query_key, auto&& make_task) {
    is_requested_ = true;
    if (query_key != query_key_) start_task(query_key, make_task());
    return {static_cast<const Result*>(result_.get()), is_current_, progress_, error_};
  }

  /// Call it after each frame. Unless the frame requested the query, it cancels the task, and frees a result that is
  /// not about `displayed_input_key`.
  void end_frame(std::optional<uint64_t> displayed_input_key);
  bool is_running() const { return progress_.has_value(); }

 private:
  void start_task(const QueryKey& query_key, Task task);
  void run_task(const Task& task, const std::stop_token& stop);
  void reset_query();

  UiEventQueue* event_queue_;
  std::optional<QueryKey> query_key_;
  SharedResult result_;
  bool is_current_ = false;
  bool is_requested_ = false;
  std::optional<double> progress_;
  std::string error_;
  std::stop_source stop_source_;
  TaskQueue queue_;
};

}  // namespace limen::gui
