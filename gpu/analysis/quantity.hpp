#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpu/core/measure.hpp"
#include "gpu/core/multi_channel_image.hpp"

namespace limen {

struct Unit {
  /// Empty for a unitless number; otherwise "px", `native`, or a standard unit of length. The string has static storage
  /// duration.
  std::string_view name = {};
  /// 2 for a unit of area, 1 for a unit of length. 0 for pixels and `native`, which are valid as both.
  int power = 0;

  /// Each image's own unit, including that of its print size. Unitless numbers in a recipe file have this unit.
  static constexpr std::string_view native = "native";

  bool operator==(const Unit&) const = default;
};

/// A number that may be a length or an area.
struct Quantity {
  double value = 0;
  Unit unit = {};

  bool operator==(const Quantity&) const = default;
};

/// The pixel sizes used to convert quantities.
struct ImageScale {
  PixelSize pixel;
  /// Equal to `pixel`, or the print size if the image has no other calibration.
  PixelSize native;
};

/// Parses a unit such as "um2", "µm²", "nm^2" or "px". Returns std::nullopt for an unknown unit.
std::optional<Unit> parse_unit(std::string_view text);
/// Formats `unit` in ASCII; the inverse of parse_unit().
std::string format_unit(Unit unit);

/// 2 for an area, 1 for a length or a position, and 0 for a measure that the pixel size does not scale.
int get_dimension(Measure measure);
/// A pixel's height over its width; exactly 1 if the sides differ only by a file's rounding.
double get_pixel_aspect(const PixelSize& pixel_size);
/// The size of one pixel in the unit of `measure`. For a length without a fixed direction, the geometric mean of the
/// pixel's sides.
double get_pixel_extent(Measure measure, const PixelSize& pixel_size);
/// The unit of `measure` on an image with this pixel size.
Unit get_unit(Measure measure, const PixelSize& pixel_size);

/// Converts a limit on `measure` to the unit of `scale.pixel_size`. Throws a StepError that starts with `label` and
/// suggests a correction.
double convert_quantity(Quantity quantity, Measure measure, const ImageScale& scale, std::string_view label);
/// Converts `area` to a pixel count; a unitless value is already in pixels. Throws like convert_quantity().
double convert_to_pixels(Quantity area, const ImageScale& scale, std::string_view label);
/// The same for a length.
double convert_to_pixel_widths(Quantity length, const ImageScale& scale, std::string_view label);

}  // namespace limen
