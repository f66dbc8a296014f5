#include "gpu/ops/operators.hpp"

#include "gpu/ops/operand_checks.hpp"

#include <cmath>
#include <limits>

namespace limen {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

float round_up_to_float(double level) {
  const auto nearest = float(level);
  return nearest >= level ? nearest : std::nextafter(nearest, infinity);
}

float find_float_above(double level) {
  const auto nearest = float(level);
  return nearest > level ? nearest : std::nextafter(nearest, infinity);
}

BitMask select_value_range(const AnyImage& image, float low, float high) {
  check_operands(image);
  return image.get_backend().get_pixel_ops().select_pixels_in_range(image, low, high);
}

BitMask combine_masks(const BitMask& a, const BitMask& b, const MaskOp& op) {
  check_operands(a, b);
  return a.get_backend().get_pixel_ops().apply_binary_op(a, b, op);
}

}  // namespace

BitMask operator>(const AnyImage& image, double level) {
  return select_value_range(image, find_float_above(level), infinity);
}
BitMask operator>=(const AnyImage& image, double level) {
  return select_value_range(image, round_up_to_float(level), infinity);
}
BitMask operator<(const AnyImage& image, double level) {
  return select_value_range(image, -infinity, -find_float_above(-level));
}
BitMask operator<=(const AnyImage& image, double level) {
  return select_value_range(image, -infinity, -round_up_to_float(-level));
}

AnyImage operator-(const AnyImage& a, const AnyImage& b) {
  check_same_type(a, b);
  return a.get_backend().get_pixel_ops().apply_binary_op(a, b, Subtract{});
}

BitMask restrict_mask(const BitMask& mask, const BitMask& restriction) {
  if (!mask || !restriction) return mask ? mask : restriction;
  return mask & restriction;
}

BitMask unite_masks(const BitMask& a, const BitMask& b) {
  if (!a || !b) return a ? a : b;
  return a | b;
}

BitMask operator&(const BitMask& a, const BitMask& b) { return combine_masks(a, b, BitAnd{}); }
BitMask operator|(const BitMask& a, const BitMask& b) { return combine_masks(a, b, BitOr{}); }
BitMask operator-(const BitMask& a, const BitMask& b) { return combine_masks(a, b, BitAndNot{}); }
BitMask operator~(const BitMask& mask) {
  check_operands(mask);
  return mask.get_backend().get_pixel_ops().invert_mask(mask);
}

uint64_t count_set_pixels(const BitMask& mask) {
  check_operands(mask);
  return mask.get_backend().get_pixel_ops().count_set_pixels(mask);
}

AnyImage convert_to_float(const AnyImage& image) {
  return image.is_float() ? image : image.get_backend().get_pixel_ops().apply_unary_op(image, Convert<float>{});
}

AnyImage convert_to_type_of(const AnyImage& reference, const AnyImage& image) {
  if (reference.index() == image.index()) return image;
  return std::visit(
      [&](const auto& typed) {
        return image.get_backend().get_pixel_ops().apply_unary_op(image, Convert<PixelOf<decltype(typed)>>{});
      },
      reference);
}

}  // namespace limen
