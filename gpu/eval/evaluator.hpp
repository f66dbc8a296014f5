#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <stop_token>

#include "gpu/core/error.hpp"
#include "gpu/eval/evaluation.hpp"
#include "gpu/eval/result_cache.hpp"

namespace limen {

struct EvaluationOptions {
  /// Tested before each step and each plane of a stack's histogram.
  std::stop_token stop = {};
  /// Called at the same points with the completed fraction, while the back end is idle. It may block or throw.
  std::function<void(double fraction)> on_progress = {};
  /// Whether a step that fails or is cancelled only ends its layer, and is recorded in LayerResult::failure.
  bool keeps_partial_results = false;
};

struct EvaluatorSettings {
  /// The bytes that an evaluation may use for data that can be recomputed. The default is an eighth of the back end's
  /// memory. Intermediate gray images beyond it are evicted; decoded planes may use an eighth as much in host memory.
  std::optional<size_t> memory_budget = {};
  std::function<Backend&(BackendChoice)> select_backend = choose_backend;
  /// Called once for each image that moves to the CPU, on the thread where the device failed.
  std::function<void(const ImageSource& image, const std::string& reason)> on_cpu_fallback = {};
  /// Whether to time each step with its back end's timer.
  bool measures_time = false;
};

/// Runs recipes. Results are cached under a hash of the step and its inputs, so a change recomputes only the steps and
/// layers that depend on it. Any number of threads may use it at once.
class Evaluator {
 public:
  explicit Evaluator(EvaluatorSettings settings = {}) : settings_(std::move(settings)) {}

  /// Runs all layers on one plane. Throws Error or OperationCancelled; run_with_cpu_fallback() handles DeviceError.
  Evaluation evaluate_plane(const EvaluationRequest& request, const EvaluationOptions& options = {});
  /// Passes `consume` the evaluation of each requested plane in order, and decodes the next planes meanwhile.
  void evaluate_planes(const EvaluationRequest& request, const EvaluationOptions& options,
                       const std::function<void(const Evaluation&)>& consume);

  /// The histogram of the planes that `query` selects after the first `step_count` steps of a layer, none of which may
  /// create a mask. Null if the query selects only the evaluated plane.
  std::shared_ptr<const Histogram> get_stack_histogram(const Evaluation& evaluation, size_t layer_index,
                                                       size_t step_count, const StackQuery& query,
                                                       const EvaluationOptions& options = {});

  /// The `T` that `compute` derives from `source`, cached while the caller keeps it. `variant` tells apart several
  /// values of one type.
  template <class T>
  std::shared_ptr<const T> get_derived_value(const StepResult& source, uint64_t variant, auto&& compute) {
    const uint64_t key = make_key(source.cache_key, variant);
    std::shared_ptr<const T> value = cache_.find_value<const T>(key);
    if (!value) cache_.insert_value(key, value = std::make_shared<const T>(compute()));
    return value;
  }

  /// Returns `work()`, which evaluates `request` and uses the results. If the GPU fails and the request did not name
  /// it, the image moves to the CPU and `work` runs again, so it must leave no trace when it throws.
  auto run_with_cpu_fallback(const EvaluationRequest& request, auto&& work) {
    const bool can_fall_back = resolve_backend_choice(request) == BackendChoice::automatic;
    try {
      return work();
    } catch (const DeviceError& error) {
      if (!can_fall_back) throw;
      move_to_cpu(*request.image, error.what());
    }
    return work();
  }
  /// From now on, requests for `image` with BackendChoice::automatic run on the CPU.
  void move_to_cpu(const ImageSource& image, const std::string& reason);
  /// Why `image` was moved to the CPU; empty if it was not.
  std::string get_device_failure(const ImageSource& image) const;

  size_t get_memory_budget(const Backend& backend) const {
    return settings_.memory_budget.value_or(backend.get_capacity() / 8);
  }

 private:
  class ImageCache;
  class PlaneRun;

  BackendChoice resolve_backend_choice(const EvaluationRequest& request) const;
  /// `plane_cache_bytes` applies only if the image has no cache yet.
  std::shared_ptr<ImageCache> get_image_cache(const std::shared_ptr<const ImageSource>& image,
                                              size_t plane_cache_bytes);

  EvaluatorSettings settings_;
  ResultCache cache_;
  mutable std::mutex mutex_;
  /// By ImageSource::get_id().
  std::map<uint64_t, std::string> device_failures_;
};

/// The memory of the decoded planes that Evaluator::evaluate_planes() holds at once.
size_t get_read_ahead_bytes(const EvaluationRequest& request);

/// Settings that run every request on `backend`.
EvaluatorSettings make_fixed_backend_settings(Backend& backend, std::optional<size_t> memory_budget = {});

/// The last result of `steps` on one image, with a cache of its own.
StepResult run_steps(Backend& backend, const MultiChannelImage& image, Steps steps, const PixelSize& pixel_size = {});

}  // namespace limen
