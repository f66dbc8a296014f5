#pragma once

#include <functional>

#include "app/tuning/examples.hpp"
#include "app/tuning/variation_runner.hpp"

namespace limen {

/// The recipe that best fits a set of examples.
struct FitResult {
  /// Differs from the original recipe only in the channel and threshold steps, unless the best fit is a colour range.
  Steps steps;
  ConfusionCounts confusion;
};

/// Fits each channel and method to a sample of `examples`, then runs the best candidates through the recipe's later
/// steps and scores them on all example pixels. The original recipe is a candidate, so the fit never gets worse; with
/// sparse examples it is replaced only by a clearly better one. `examples` are in host memory. `on_progress` receives
/// the completed fraction. Throws Error.
FitResult fit_recipe(VariationRunner& runner, const TrainingExamples& examples,
                     const std::function<void(double fraction_done)>& on_progress);

}  // namespace limen
