#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"

namespace limen {

/// Throws std::invalid_argument, naming the sizes or back ends, unless both agree.
void check_operand_layouts(Size size, const Backend& backend, Size other_size, const Backend& other_backend);
/// Throws std::invalid_argument for a depth other than 1.
void check_is_plane(Size size);
[[noreturn]] void throw_operand_error(std::string_view problem);

/// Throws std::invalid_argument for a null image or mask, and for operands that differ in size or back end.
void check_operands(const auto& first, const auto&... others) {
  if (!(bool(first) && ... && bool(others))) throw_operand_error("an operand is a null image or mask");
  (check_operand_layouts(first.get_size(), first.get_backend(), others.get_size(), others.get_backend()), ...);
}

/// check_operands() for a plane and its mask of valid pixels, which may be null.
void check_valid_mask(const auto& image, const BitMask& valid) {
  valid ? check_operands(image, valid) : check_operands(image);
  check_is_plane(image.get_size());
}

/// check_operands() for images that must also have one pixel type.
void check_same_type(const AnyImage& first, const std::same_as<AnyImage> auto&... others) {
  check_operands(first, others...);
  if (((others.index() != first.index()) || ...)) throw_operand_error("the operands differ in pixel type");
}

}  // namespace limen
