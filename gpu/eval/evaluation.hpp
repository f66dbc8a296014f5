#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/eval/evaluation_request.hpp"

namespace limen {

struct StepTiming {
  /// From when the result was computed, if EvaluatorSettings::measures_time is set.
  double milliseconds = 0;
  /// Whether this evaluation found the result in the cache.
  bool is_cached = false;
};

struct LayerResult {
  /// The input, then the result of each step that ran. The input of a later layer includes the geometry steps.
  std::vector<StepResult> results;
  /// One for each step that ran.
  std::vector<StepTiming> step_timings = {};
  /// The Error or OperationCancelled that stopped the next step; null if all steps ran.
  std::exception_ptr failure = {};

  const StepResult& get_last_result() const { return results.back(); }
  size_t get_completed_step_count() const { return results.size() - 1; }
};

/// The results of a request on one plane. Any thread may read it. While it or a copy exists, the Evaluator reuses its
/// results for every request that shares steps and inputs with it.
struct Evaluation {
  /// Its `plane` is set.
  EvaluationRequest request;
  /// One for each layer of the recipe.
  std::vector<LayerResult> layers = {};
  /// Shared ownership of the cache entries.
  std::vector<std::shared_ptr<const void>> cache_entries = {};

  Backend& get_backend() const { return layers.front().results.front().gray.get_backend(); }
};

}  // namespace limen
