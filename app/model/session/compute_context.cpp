#include "app/model/session/compute_context.hpp"

#include <format>

namespace limen::gui {

ComputeContext::ComputeContext(BackendChoice backend_choice, PriorityScheduler& scheduler, TaskTracker& tasks)
    : backend_choice_(backend_choice),
      tasks_(&tasks),
      evaluator_({.on_cpu_fallback =
                      [&tasks](const ImageSource&, const std::string& reason) {
                        tasks.post_notice(Notice::Kind::warning, std::format("Carrying on with the CPU. {}", reason));
                      },
                  .measures_time = true}),
      cuda_start_queue_(scheduler, Priority::io) {}

BackendChoice ComputeContext::choose_image_backend(const ImageSource& image) const {
  // Even with --backend cuda, the window falls back rather than show nothing.
  const bool can_use_gpu = backend_choice_ != BackendChoice::cpu && evaluator_.get_device_failure(image).empty();
  return can_use_gpu ? BackendChoice::automatic : BackendChoice::cpu;
}

EvaluationRequest ComputeContext::make_request(const Document& document, std::optional<Recipe> recipe) const {
  return {.image = document.file,
          .recipe = recipe ? std::move(*recipe) : document.layers.make_recipe(),
          .plane = document.plane,
          .pixel_size = document.pixel_size_override,
          .backend = choose_image_backend(*document.file)};
}

void ComputeContext::start_cuda() {
  if (backend_choice_ == BackendChoice::cpu) return;
  tasks_->run_task(cuda_start_queue_, "", [this](const std::stop_token&) {
    const CudaStatus& status = get_cuda_status();
    if (!status.backend && (status.has_unused_device || backend_choice_ == BackendChoice::cuda)) {
      tasks_->post_notice(Notice::Kind::warning, status.detail);
    }
    return [this, &status] { cuda_status_ = &status; };
  });
}

}  // namespace limen::gui
