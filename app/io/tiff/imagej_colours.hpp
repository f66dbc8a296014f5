#pragma once

#include <vector>

#include "app/io/tiff/tiff_handle.hpp"

namespace limen {

/// The last entry, as 0xRRGGBB, of each channel's lookup table in ImageJ's metadata tags. Empty if the tags are absent
/// or malformed, since they affect only the display.
std::vector<int> read_imagej_colours(const TiffHandle& tiff);

}  // namespace limen
