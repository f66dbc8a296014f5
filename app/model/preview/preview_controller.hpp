#pragma once

#include "app/model/document/document_list.hpp"
#include "app/model/preview/preview_worker.hpp"
#include "app/model/session/compute_context.hpp"

namespace limen::gui {

/// Keeps the preview of the current document up to date.
class PreviewController {
 public:
  PreviewController(DocumentList& documents, ComputeContext& compute, PriorityScheduler& scheduler,
                    UiEventQueue& event_queue)
      : documents_(&documents), compute_(&compute), preview_worker_(compute.get_evaluator(), scheduler, event_queue) {}

  /// Takes a finished preview from the worker.
  void process_results() { accept_preview(preview_worker_.take_preview()); }
  /// Starts a preview if the current document has changed, and waits up to `timeout` for it.
  void update_preview(std::chrono::microseconds timeout = {});
  /// The optional outputs of later previews. The current document gives the layer and the inspected step.
  void set_requested_outputs(const PreviewOptions& options) { requested_outputs_ = options; }

  /// There must be a current document.
  EvaluationRequest make_current_request() const { return compute_->make_request(*documents_->get_current_document()); }
  /// The newest preview of the current document, or null. Valid until the next call of a non-const method.
  const Preview* get_preview() const;
  /// Like get_preview(), but null if the preview has no image.
  const Preview* get_displayed_preview() const;

  /// Whether the preview that update_preview() last started has yet to arrive.
  bool is_preview_pending() const;
  /// Whether the current document has changed since the last update_preview().
  bool is_preview_stale() const;
  std::optional<Activity> get_activity() const;
  void cancel_preview() { preview_worker_.cancel_preview(); }

  /// Handles a DeviceError that the UI thread met while it read the preview.
  void fall_back_to_cpu(const std::string& reason);

 private:
  PreviewOptions make_preview_options() const;
  void accept_preview(std::optional<Preview> preview);

  DocumentList* documents_;
  ComputeContext* compute_;
  std::optional<EvaluationRequest> posted_request_;
  PreviewOptions posted_options_;
  PreviewOptions requested_outputs_;
  std::chrono::steady_clock::time_point start_time_;
  std::optional<Preview> preview_;
  PreviewWorker preview_worker_;
};

}  // namespace limen::gui
