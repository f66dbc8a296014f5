#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/ops/histogram.hpp"

namespace limen {

/// Whether one value is frequent enough to be padding in an image of `size`. If not, find_padding() can be skipped.
bool has_spike(const Histogram& histogram, Size size);

/// The pixels that software added around the image content: frames, data bars, missing tiles, and the constant corners
/// of a CT slice or a rotated image. Returns a null mask if there are none. docs/results.md gives the criteria.
/// `overlapped_work`, if set, runs while the device gathers the first samples.
BitMask find_padding(const AnyImage& image, const std::function<void()>& overlapped_work = {});

}  // namespace limen
