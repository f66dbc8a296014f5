#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/eval/evaluator.hpp"

namespace limen {

/// The least that a step must read and write: its inputs and outputs once each.
size_t estimate_step_traffic(const Step& step, const StepResult& before, const StepResult& after);

struct BackendTime {
  /// The median time of all steps and of counting the objects.
  double milliseconds = 0;
  /// Why there is no time; otherwise empty.
  std::string error = {};
};

struct BackendComparison {
  BackendTime cpu;
  BackendTime cuda;
  /// Whether both ran and gave the same mask in every layer.
  bool are_masks_identical = false;
};

/// Times the recipe of `evaluation` on its plane alone, with nothing cached and the pixels in each back end's memory.
/// Calls `checkpoint`, which may block or throw, between runs.
BackendComparison compare_backends(const Evaluation& evaluation, const std::function<void()>& checkpoint);

}  // namespace limen
