#pragma once

#include "app/io/pixels/encoding.hpp"

namespace limen {

/// Returns the mask of pixels in `plane` that differ from the GDAL no-data value. `encoding.no_data` must be set.
BitMask select_data_pixels(const AnyImage& plane, const Encoding& encoding);

/// Intersects each channel's validity with its entry in `masks`; a null mask means all valid. Pixels that are invalid
/// in every channel are also cleared in `image.valid`.
void restrict_channels(MultiChannelImage& image, std::vector<BitMask> masks);

}  // namespace limen
