#pragma once

#include "app/model/preview/preview_controller.hpp"
#include "app/model/session/document_loader.hpp"
#include "app/model/session/result_saver.hpp"

namespace limen::gui {

/// Owns and connects the parts of the window's model. They belong to the UI thread. Each part is declared after those
/// that it uses, so its tasks end before those are destroyed.
struct Session {
  /// New images start with `recipe`, or with Otsu's threshold if it has no steps. `wake_ui_thread` is called from any
  /// thread when process_results() has work.
  Session(BackendChoice backend_choice, Recipe recipe, std::function<void()> wake_ui_thread)
      : event_queue(std::move(wake_ui_thread)),
        compute(backend_choice, scheduler, tasks),
        loader(documents, notices, scheduler, tasks, event_queue, std::move(recipe)) {}

  /// Applies the results of background tasks. It may add documents.
  void process_results();
  /// Whether results are still to come.
  bool is_busy() const;

  /// What is being opened or saved, or else the preview that is being computed.
  std::optional<Activity> get_activity() const;
  /// A cancelled save leaves any existing file unchanged.
  void cancel_activity();

  NoticeList notices;
  UiEventQueue event_queue;
  PriorityScheduler scheduler;
  TaskTracker tasks{event_queue, notices};
  ComputeContext compute;
  DocumentList documents;
  ResultSaver saver{documents, compute.get_evaluator(), scheduler, tasks};
  DocumentLoader loader;
  PreviewController previews{documents, compute, scheduler, event_queue};
};

}  // namespace limen::gui
