#pragma once

#include "gpu/ops/pixel_ops.hpp"

// Operators run on their operands' back end, and accept planes and volumes. They throw std::invalid_argument for a null
// operand, and for operands that differ in size, pixel type or back end.
namespace limen {

/// Comparisons accept every pixel type, execute on the image's back end, and never select NaN.
BitMask operator>(const AnyImage& image, double level);
BitMask operator>=(const AnyImage& image, double level);
BitMask operator<(const AnyImage& image, double level);
BitMask operator<=(const AnyImage& image, double level);

/// Integer pixels saturate at zero.
AnyImage operator-(const AnyImage& a, const AnyImage& b);

template <Pixel T>
Image<T> operator-(const Image<T>& a, const Image<T>& b) {
  return std::get<Image<T>>(AnyImage(a) - AnyImage(b));
}

BitMask operator&(const BitMask& a, const BitMask& b);
BitMask operator|(const BitMask& a, const BitMask& b);
/// The pixels of `a` that are not in `b`.
BitMask operator-(const BitMask& a, const BitMask& b);
BitMask operator~(const BitMask& mask);

/// The intersection of those of the two masks that are given, such as a result and an optional mask of valid pixels.
/// It runs no kernel unless both are.
BitMask restrict_mask(const BitMask& mask, const BitMask& restriction);
/// The union of those of the two masks that are given.
BitMask unite_masks(const BitMask& a, const BitMask& b);

uint64_t count_set_pixels(const BitMask& mask);
AnyImage convert_to_float(const AnyImage& image);
/// Rounds and clamps a float image to the pixel type of `reference`.
AnyImage convert_to_type_of(const AnyImage& reference, const AnyImage& image);

}  // namespace limen
