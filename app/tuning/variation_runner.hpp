#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gpu/eval/evaluator.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen {

/// The summary statistics of a mask.
struct MaskStatistics {
  uint32_t object_count = 0;
  /// Foreground pixels divided by valid pixels.
  double area_fraction = 0;
};

/// `step_result` must have a mask.
MaskStatistics compute_mask_statistics(const StepResult& step_result);

/// Evaluates one layer of a recipe with other steps, at full resolution. The sweep, the sensitivity, the gallery and
/// fitting all consist of such variations.
class VariationRunner {
 public:
  /// `options.on_progress` is also called by run_checkpoint(); it may block, or throw to end the work.
  VariationRunner(Evaluator& evaluator, Evaluation base, size_t layer_index, EvaluationOptions options = {});
  VariationRunner(const VariationRunner&) = delete;
  VariationRunner& operator=(const VariationRunner&) = delete;
  ~VariationRunner();

  const Steps& get_recipe() const { return base_.request.recipe.layers[layer_index_].steps; }
  /// The layer's last result.
  const StepResult& get_baseline_result() const { return base_.layers[layer_index_].get_last_result(); }
  size_t get_memory_budget() const { return evaluator_->get_memory_budget(base_.get_backend()); }

  /// Makes the thresholds of later variations use the histogram of this plane alone.
  void restrict_to_plane() { is_restricted_to_plane_ = true; }

  /// The last result of the layer with `steps` in place of its own. Throws as Evaluator::evaluate_plane() does.
  StepResult run_steps(std::span<const Step> steps);
  /// Runs the recipe with `step` replacing any step that conflicts with it.
  StepResult run_with_step(const Step& step) { return run_steps(insert_or_replace_step(get_recipe(), step)); }

  /// Synchronizes the backend and calls the checkpoint. Call it during long computations between runs.
  void run_checkpoint() const;

 private:
  Evaluator* evaluator_;
  Evaluation base_;
  size_t layer_index_;
  EvaluationOptions options_;
  bool is_restricted_to_plane_ = false;
  /// Keeps the steps that consecutive variations share in the cache.
  Evaluation previous_;
};

}  // namespace limen
