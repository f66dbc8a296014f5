#pragma once

#include "gpu/kernels/window/window_sums.hpp"

namespace limen {

/// The window rule applied to the darkness image. The window statistics cover only stroke-edge pixels.
struct InkRule {
  static constexpr bool uses_deviation = false;

  float paper;
  float edge_contrast_fraction;
  /// The level of a window without edges, and its weight as a number of edge pixels.
  float prior_level;
  float prior_weight;
  float min_darkness;

  /// The numerator of the level, which is a weighted mean.
  constexpr float compute_weighted_levels(WindowStats edges) const {
    const float local_level = paper + (edges.mean - paper) * edge_contrast_fraction;
    return local_level * float(edges.count) + prior_level * prior_weight;
  }
  constexpr float compute_level(WindowStats edges) const {
    return max_value(compute_weighted_levels(edges) / (float(edges.count) + prior_weight), min_darkness);
  }
  /// `edges.value > compute_level(edges)` without the division.
  LIMEN_HOST_DEVICE bool operator()(WindowStats edges) const {
    return (edges.value * (float(edges.count) + prior_weight) > compute_weighted_levels(edges)) &
           (edges.value > min_darkness);
  }
};

}  // namespace limen
