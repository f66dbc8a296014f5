#pragma once

#include "app/base/output_file.hpp"
#include "app/io/pixels/raster.hpp"

namespace limen {

/// `raster` must have integer samples of at most 16 bits. A `pixel_size` with a known length unit is written as an sCAL
/// chunk.
void write_png(OutputFile& file, Raster raster, std::optional<Dpi> dpi, const PixelSize& pixel_size,
               const std::string& software);

}  // namespace limen
