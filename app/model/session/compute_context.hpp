#pragma once

#include "app/model/document/document.hpp"
#include "app/model/tasks/task_tracker.hpp"
#include "gpu/eval/evaluator.hpp"

namespace limen::gui {

/// The window's one Evaluator, and the state of the back ends that it runs on.
class ComputeContext {
 public:
  ComputeContext(BackendChoice backend_choice, PriorityScheduler& scheduler, TaskTracker& tasks);

  Evaluator& get_evaluator() { return evaluator_; }
  /// What the command line asked for.
  BackendChoice get_backend_choice() const { return backend_choice_; }
  /// The CPU once the GPU has failed on `image`, so that a request changes when its results must be replaced.
  BackendChoice choose_image_backend(const ImageSource& image) const;
  /// The current plane of `document`, with `recipe` or else its own.
  EvaluationRequest make_request(const Document& document, std::optional<Recipe> recipe = {}) const;

  /// Starts CUDA in the background, unless the CPU was requested.
  void start_cuda();
  /// Null until CUDA initialization has succeeded or failed.
  const CudaStatus* get_device_status() const { return cuda_status_; }

 private:
  BackendChoice backend_choice_;
  TaskTracker* tasks_;
  Evaluator evaluator_;
  const CudaStatus* cuda_status_ = nullptr;
  TaskQueue cuda_start_queue_;
};

}  // namespace limen::gui
