#include "app/model/tasks/async_query.hpp"

#include <chrono>
#include <utility>

namespace limen::gui {
namespace {

/// The minimum time between progress updates; each triggers a redraw.
constexpr std::chrono::milliseconds progress_interval(150);

}  // namespace

void AsyncQuery::start_task(const QueryKey& query_key, Task task) {
  if (query_key_ && query_key_->input_key != query_key.input_key) reset_query();
  stop_source_.request_stop();
  query_key_ = query_key;
  is_current_ = false;
  progress_ = 0;
  error_.clear();
  queue_.clear_pending_tasks();
  stop_source_ =
      queue_.post_task([this, task = std::move(task)](const std::stop_token& stop) { run_task(task, stop); });
}

void AsyncQuery::run_task(const Task& task, const std::stop_token& stop) {
  // `stop` is checked on the UI thread, so no result arrives after a key change or the query's destruction.
  const auto post_result = [&](const SharedResult& result, std::optional<double> progress, const std::string& error) {
    event_queue_->post_callback([=, this] {
      if (stop.stop_requested()) return;
      if (result || !progress) {
        result_ = result;
        is_current_ = true;
      }
      progress_ = progress;
      error_ = error;
    });
  };
  auto next_progress_time = std::chrono::steady_clock::now() + progress_interval;
  const Context context{{.stop = stop, .on_progress = [&](double) { queue_.wait_for_turn(stop); }},
                        [&](double fraction_done, const std::function<SharedResult()>& make_partial_result) {
                          if (std::chrono::steady_clock::now() < next_progress_time) return;
                          post_result(make_partial_result(), fraction_done, {});
                          next_progress_time = std::chrono::steady_clock::now() + progress_interval;
                        }};
  try {
    post_result(task(context), {}, {});
  } catch (const DeviceError&) {
    event_queue_->post_callback([this, stop] {
      if (!stop.stop_requested()) reset_query();
    });
  } catch (const std::bad_alloc&) {
    post_result({}, {}, "There is not enough free memory.");
  } catch (const std::exception& error) {
    post_result({}, {}, error.what());
  }
}

void AsyncQuery::end_frame(std::optional<uint64_t> displayed_input_key) {
  if (std::exchange(is_requested_, false) || !query_key_) return;
  if (is_running() || displayed_input_key != query_key_->input_key) reset_query();
}

void AsyncQuery::reset_query() {
  stop_source_.request_stop();
  query_key_.reset();
  result_.reset();
  progress_.reset();
}

}  // namespace limen::gui
