#include "app/tuning/variation_runner.hpp"

#include <algorithm>

#include "gpu/analysis/totals.hpp"
#include "gpu/core/error.hpp"

namespace limen {

MaskStatistics compute_mask_statistics(const StepResult& step_result) {
  const Totals counts = compute_totals(step_result);
  return {uint32_t(counts.object_count), counts.get_area_fraction()};
}

VariationRunner::VariationRunner(Evaluator& evaluator, Evaluation base, size_t layer_index, EvaluationOptions options)
    : evaluator_(&evaluator), base_(std::move(base)), layer_index_(layer_index), options_(std::move(options)) {}

VariationRunner::~VariationRunner() {
  try {
    // Another thread may free the shared step results next.
    get_baseline_result().gray.get_backend().synchronize_stream();
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): a GPU that has failed reads nothing more.
  }
}

StepResult VariationRunner::run_steps(std::span<const Step> steps) {
  EvaluationRequest request = base_.request;
  // Later layers cannot affect this one.
  request.recipe.layers.resize(layer_index_ + 1);
  Steps& varied_steps = request.recipe.layers.back().steps;
  varied_steps.assign(steps.begin(), steps.end());
  if (is_restricted_to_plane_ && request.image->get_plane_count() > 1 && varied_steps != get_recipe()) {
    for (Step& step : varied_steps) {
      if (find_role_field(step, Role::scope)) set_role_value(step, Role::scope, double(Scope::plane));
    }
  }
  // An earlier layer may have failed without affecting this one.
  EvaluationOptions options = options_;
  options.keeps_partial_results = true;
  previous_ = evaluator_->evaluate_plane(request, options);
  // Another thread may have moved the image since the baseline was computed.
  if (&previous_.get_backend() != &base_.get_backend()) throw DeviceError("the image has moved to the CPU");
  const LayerResult& layer = previous_.layers.back();
  if (layer.failure) std::rethrow_exception(layer.failure);
  run_checkpoint();
  return layer.get_last_result();
}

void VariationRunner::run_checkpoint() const {
  base_.get_backend().synchronize_stream();
  if (options_.stop.stop_requested()) throw OperationCancelled();
  if (options_.on_progress) options_.on_progress(0);
}

}  // namespace limen
