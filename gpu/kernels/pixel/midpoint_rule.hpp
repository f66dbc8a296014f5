#pragma once

#include "gpu/core/scalar.hpp"

namespace limen {

/// Compares a pixel with the midpoint of two images, which may be identical.
struct MidpointRule {
  /// Added to the midpoint.
  float offset;
  /// Pixels where high - low is below this value are not selected.
  float min_contrast;
  bool selects_bright;

  constexpr float compute_level(float low, float high) const { return low / 2 + high / 2 + offset; }
  constexpr bool operator()(auto value, auto low, auto high) const {
    return ((float(value) > compute_level(low, high)) == selects_bright) & (float(high) - float(low) >= min_contrast);
  }
};

/// The level of a MidpointRule; beyond every value where the contrast is too low.
struct MidpointLevel {
  MidpointRule rule;

  constexpr float operator()(float low, float high) const {
    const float unreachable = (rule.selects_bright ? 1 : -1) * std::numeric_limits<float>::max();
    return high - low >= rule.min_contrast ? rule.compute_level(low, high) : unreachable;
  }
};

}  // namespace limen
