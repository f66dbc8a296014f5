#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace limen::gui {

/// Passes callbacks from any thread to the UI thread, which alone accesses the model.
class UiEventQueue {
 public:
  /// `wake_ui_thread` is called from any thread, and must lead to a call of run_pending_callbacks().
  explicit UiEventQueue(std::function<void()> wake_ui_thread) : wake_ui_thread_(std::move(wake_ui_thread)) {}

  void post_callback(std::move_only_function<void()> callback) {
    std::unique_lock lock(mutex_);
    callbacks_.push_back(std::move(callback));
    lock.unlock();
    wake_ui_thread();
  }

  void run_pending_callbacks() {
    std::unique_lock lock(mutex_);
    auto callbacks = std::exchange(callbacks_, {});
    lock.unlock();
    for (auto& callback : callbacks) callback();
  }

  void wake_ui_thread() const { wake_ui_thread_(); }

 private:
  std::function<void()> wake_ui_thread_;
  std::mutex mutex_;
  std::vector<std::move_only_function<void()>> callbacks_;
};

}  // namespace limen::gui
