#pragma once

#include <cmath>

#include "app/io/image_info.hpp"
#include "gpu/core/units.hpp"

namespace limen {

/// Whether `value` is finite and positive, as required of a size or resolution.
inline bool is_valid_length(double value) { return std::isfinite(value) && value > 0; }

/// Parses "0.65um", "0.65 µm", "0.5x0.8 mm" or "300 dpi"; "1px" means no calibration. Throws Error.
PixelSize parse_pixel_size(std::string_view text);
/// Such as "0.65 µm". parse_pixel_size() accepts the result.
std::string format_pixel_size(const PixelSize& size);
/// Formats `size` in ASCII with enough digits to round-trip through parse_pixel_size().
std::string format_exact_pixel_size(const PixelSize& size);

/// Returns an integer DPI if it matches the input to within one dot per metre, undoing the writer's rounding.
Dpi convert_dots_per_metre_to_dpi(double x, double y);
std::optional<Dpi> convert_pixel_size_to_dpi(const PixelSize& size);
/// Whether a resolution without other calibration metadata is a print resolution: at most 2,400 DPI.
bool is_print_resolution(Dpi dpi);
/// Returns an empty calibration for a print resolution.
Calibration make_calibration_from_dpi(Dpi dpi);
/// Returns the pixel size implied by `scale.dpi`, even for a print resolution. Returns `std::nullopt` if there is
/// another calibration, or if the DPI is a software default or comes from a camera.
std::optional<PixelSize> get_print_pixel_size(const PlaneScale& scale);
/// The pixel size in mm, µm or nm, whichever suits its magnitude.
PixelSize make_metric_pixel_size(double width_in_metres, double height_in_metres);

}  // namespace limen
