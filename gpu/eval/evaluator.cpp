#include "gpu/eval/evaluator.hpp"

#include <algorithm>

#include "gpu/eval/image_cache.hpp"
#include "gpu/eval/plane_run.hpp"

namespace limen {

Evaluation Evaluator::evaluate_plane(const EvaluationRequest& request, const EvaluationOptions& options) {
  return PlaneRun(*this, request, options).evaluate_layers();
}

void Evaluator::evaluate_planes(const EvaluationRequest& request, const EvaluationOptions& options,
                                const std::function<void(const Evaluation&)>& consume) {
  const int first_plane = request.plane.value_or(0);
  const int plane_count = request.get_requested_plane_count();
  const auto image_cache = get_image_cache(request.image, get_read_ahead_bytes(request));
  EvaluationRequest plane_request = request;
  for (int plane = first_plane; plane < first_plane + plane_count; ++plane) {
    if (options.stop.stop_requested()) throw OperationCancelled();
    plane_request.plane = plane;
    consume(evaluate_plane(plane_request, options));
  }
}

std::shared_ptr<const Histogram> Evaluator::get_stack_histogram(const Evaluation& evaluation, size_t layer_index,
                                                                size_t step_count, const StackQuery& query,
                                                                const EvaluationOptions& options) {
  const Steps steps = evaluation.request.recipe.collect_leading_steps(layer_index, step_count);
  return PlaneRun(*this, evaluation.request, options)
      .get_stack_histogram(steps, evaluation.layers[layer_index].results[step_count], query);
}

void Evaluator::move_to_cpu(const ImageSource& image, const std::string& reason) {
  std::unique_lock lock(mutex_);
  const bool is_first_failure = device_failures_.try_emplace(image.get_id(), reason).second;
  lock.unlock();
  if (is_first_failure && settings_.on_cpu_fallback) settings_.on_cpu_fallback(image, reason);
}

std::string Evaluator::get_device_failure(const ImageSource& image) const {
  const std::scoped_lock lock(mutex_);
  const auto failure = device_failures_.find(image.get_id());
  return failure == device_failures_.end() ? std::string() : failure->second;
}

BackendChoice Evaluator::resolve_backend_choice(const EvaluationRequest& request) const {
  const std::scoped_lock lock(mutex_);
  const bool has_moved =
      request.backend == BackendChoice::automatic && device_failures_.contains(request.image->get_id());
  return has_moved ? BackendChoice::cpu : request.backend;
}

std::shared_ptr<Evaluator::ImageCache> Evaluator::get_image_cache(const std::shared_ptr<const ImageSource>& image,
                                                                  size_t plane_cache_bytes) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<ImageCache> image_cache = cache_.find_value<ImageCache>(image->get_id());
  if (!image_cache)
    cache_.insert_value(image->get_id(), image_cache = std::make_shared<ImageCache>(image, plane_cache_bytes));
  return image_cache;
}

size_t get_read_ahead_bytes(const EvaluationRequest& request) {
  const size_t plane_count =
      std::min(size_t(request.get_requested_plane_count()), 1 + DecodedPlaneCache::read_ahead_count);
  return plane_count * request.image->get_plane_bytes();
}

EvaluatorSettings make_fixed_backend_settings(Backend& backend, std::optional<size_t> memory_budget) {
  return {memory_budget, [&backend](BackendChoice) -> Backend& { return backend; }};
}

StepResult run_steps(Backend& backend, const MultiChannelImage& image, Steps steps, const PixelSize& pixel_size) {
  const EvaluationRequest request{
      .image = make_memory_image(image), .recipe = std::move(steps), .pixel_size = pixel_size};
  return Evaluator(make_fixed_backend_settings(backend)).evaluate_plane(request).layers.front().get_last_result();
}

}  // namespace limen
