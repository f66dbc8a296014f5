#pragma once

#include "app/batch/request.hpp"
#include "app/export/picture_rasters.hpp"
#include "app/model/document/document_list.hpp"
#include "app/model/preview/view.hpp"
#include "app/model/session/saving.hpp"
#include "app/model/tasks/task_tracker.hpp"

namespace limen::gui {

/// Writes results in the background, and reports each outcome as a notice. The destructor waits for all of them, so
/// that quitting loses no save.
class ResultSaver {
 public:
  ResultSaver(const DocumentList& documents, Evaluator& evaluator, PriorityScheduler& scheduler, TaskTracker& tasks)
      : documents_(&documents),
        evaluator_(&evaluator),
        tasks_(&tasks),
        write_queue_(scheduler, Priority::io, TaskQueue::ExitPolicy::finish_tasks) {}

  void start_save(SaveRequest request, std::filesystem::path path);
  /// Puts the last layer's result on the clipboard as PNG; see make_view_raster().
  void start_view_copy(EvaluationRequest request, View view, RgbBytes mask_colour);
  /// Puts the result of `make_text`, which runs in the background, on the clipboard.
  void start_text_copy(std::function<std::string()> make_text, std::string success_message);
  /// A file that fails is reported, and the others are still exported.
  void start_batch_export(batch::Request request);

 private:
  void start_copy(std::string type, std::function<void(OutputFile&, const std::stop_token&)> write_content,
                  std::string success_message);

  const DocumentList* documents_;
  Evaluator* evaluator_;
  TaskTracker* tasks_;
  TaskQueue write_queue_;
};

}  // namespace limen::gui
