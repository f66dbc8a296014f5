#pragma once

#include "gpu/analysis/step_result.hpp"
#include "gpu/core/error.hpp"
#include "gpu/filters/param.hpp"

namespace limen {

constexpr Param make_layer_param(std::string_view help) { return {.key = "layer", .help = help, .role = Role::layer}; }

/// The last result of the layer that the running step names. Only the Evaluator provides it.
inline const StepResult& get_input_layer(const StepResult& step_result) {
  if (!step_result.input_layer)
    throw StepError("a step with a 'layer' parameter runs only in a recipe that has that layer");
  return *step_result.input_layer;
}

}  // namespace limen
