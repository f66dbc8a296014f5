#pragma once

#include "app/io/pixels/raster.hpp"

namespace limen {

/// Returns a gray raster that marks invalid pixels for readers. Float pixels outside `valid` become NaN. Integer pixels
/// outside `valid_in_file` get an unused no-data value or, if there is none, a validity mask.
Raster make_marked_gray_raster(const AnyImage& image, const BitMask& valid, const BitMask& valid_in_file,
                               std::optional<double> source_no_data);

}  // namespace limen
