#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "app/tuning/training_samples.hpp"
#include "gpu/recipe/step_order.hpp"

// Thresholds fitted to training samples. They ignore the recipe's later steps, so they are only candidates.
namespace limen {

struct ThresholdProposal {
  Step threshold;
  /// Measured on the training samples.
  double f_measure = 0;
  /// The distance between the class means, in standard deviations. Ranks channels with equal `f_measure`.
  double separation = 0;
  /// Methods that cannot be fitted to samples, and that are worth a try if `threshold` fits.
  Steps related_thresholds = {};
};

/// Returns the best level as the nearest automatic method plus an offset, so that it generalizes to other images.
ThresholdProposal propose_global_threshold(const TrainingSamples& samples, const StepResult& step_result);

/// Returns the best radius and strength of each rule based on window mean and deviation, by descending F-measure.
std::vector<ThresholdProposal> propose_local_thresholds(const TrainingSamples& samples, const GrayImage& gray,
                                                        const std::function<void()>& checkpoint);

/// Returns the best HSV range for an RGB image. Empty if the positive samples are too unsaturated to have a hue.
std::optional<ThresholdProposal> propose_colour_range(const TrainingSamples& samples, const MultiChannelImage& image);

}  // namespace limen
