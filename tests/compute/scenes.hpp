#pragma once

#include "tests/compute/support.hpp"

// Seeded test images.
namespace limen::test {

/// Noisy blobs, some hollow, on a sloping background. 16-bit values span 12 bits; floats are fractional.
Plane draw_blob_plane(Size size, Depth depth, unsigned seed);
/// Independent values over the full range of the type; for floats, of both signs.
Plane draw_uniform_noise(Size size, Depth depth, unsigned seed);
/// Adds scattered invalid pixels and one invalid block. The lower right remains valid.
Plane add_invalid_pixels(Plane plane, unsigned seed);

BitGrid draw_random_bits(Size size, double fraction, unsigned seed);
/// One object that winds inward, one pixel wide.
BitGrid draw_spiral(Size size);
BitGrid draw_checkerboard(Size size);

}  // namespace limen::test
