#pragma once

#include <variant>

#include "gpu/core/scalar.hpp"
#include "gpu/kernels/numeric/elementary.hpp"
#include "gpu/kernels/pixel/midpoint_rule.hpp"

// Functors on two float images, which the filters that estimate their own levels use.
namespace limen {

struct ScaledDifference {
  float factor;

  constexpr float operator()(float a, float b) const { return (a - b) * factor; }
};

struct BlobLevel {
  float edge_fraction;
  float min_height;
  float min_peak;
  /// The height threshold where there is no peak; well above the noise.
  float fallback_height;

  constexpr float operator()(float peak, float background) const {
    return background + max_value(peak > min_peak ? edge_fraction * peak : fallback_height, min_height);
  }
};

struct InkDarkness {
  /// Lower bound of the divisor; prevents the noise in black margins from being amplified to the darkness of ink.
  float min_paper_value;

  constexpr float operator()(float paper, float value) const {
    return (paper - value) / max_value(paper, min_paper_value);
  }
};

/// The inverse of InkDarkness: the value that has this darkness.
struct InkValue {
  float min_paper_value;

  constexpr float operator()(float paper, float darkness) const {
    return paper - darkness * max_value(paper, min_paper_value);
  }
};

/// The base-2 logarithmic height, offset to stay above 1.
struct SplitRelief {
  float brightness;

  LIMEN_HOST_DEVICE float operator()(float distance, float contrast) const {
    const float height = compute_log2(distance + 4) + brightness * compute_log2(clamp_value(10 * contrast, 1, 1e6F));
    return distance > 0 ? height : 0;
  }
};

/// Each back end instantiates its two-input kernel for every type here.
struct AnyFormula : std::variant<ScaledDifference, BlobLevel, InkDarkness, InkValue, MidpointLevel, SplitRelief> {
  using variant::variant;
};

}  // namespace limen
