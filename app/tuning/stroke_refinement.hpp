#pragma once

#include <span>

#include "app/tuning/examples.hpp"
#include "gpu/filters/family.hpp"

namespace limen {

/// Like rasterize_examples(), but removes the background pixels that a positive stroke covers where the brush is wider
/// than the feature. `result` is the recipe's last step result. The examples are in host memory.
TrainingExamples make_refined_examples(const StepResult& result, int plane, std::span<const Stroke> strokes,
                                       const GroundTruth* ground_truth);

}  // namespace limen
