#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"
#include "gpu/kernels/window/footprint.hpp"

// Window operations in which invalid pixels do not affect their neighbours. `valid` may be null.
namespace limen {

/// The Gaussian-weighted mean of the valid pixels around each pixel, in the pixel type of `image`.
AnyImage apply_gaussian_blur(const AnyImage& image, const BitMask& valid, float sigma);

/// Erodes or dilates `mask`. Invalid pixels, like those outside the image, do not erode it and are never set.
BitMask apply_morphology(const BitMask& mask, const BitMask& valid, Shape shape, int radius, MorphOp direction);

}  // namespace limen
