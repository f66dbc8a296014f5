#pragma once

#include "gpu/filters/sample/border_sample.hpp"

namespace limen {

/// JPEG ringing changes padding next to an edge by up to this fraction of the edge's contrast.
inline constexpr float max_ringing_amplitude = 0.25F;

/// The thickness of a frame or data bar along `side` of `bounds`, or 0. `sample` must have been taken from `bounds`.
int measure_band(const AnyImage& image, const ContentBounds& bounds, Side side, BorderSample& sample);

}  // namespace limen
