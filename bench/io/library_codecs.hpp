#pragma once

#include "app/base/output_file.hpp"
#include "app/io/pixels/raster.hpp"
#include "app/io/stream/input_file.hpp"

// The libraries' codecs, set up for speed. Each reader passes the first image's rows to an ImageBuilder, as Limen's
// readers do, so only the codec differs. Transparency and orientation are ignored.
namespace limen::bench {

MultiChannelImage read_with_giflib(const InputFile& file);
MultiChannelImage read_with_libpng(const InputFile& file);
MultiChannelImage read_with_libspng(const InputFile& file);
/// Decodes each strip or tile in one call, for which libtiff uses libdeflate.
MultiChannelImage read_with_libtiff(const InputFile& file);
/// Decodes strips by rows, which needs no buffer of a strip's decoded size.
MultiChannelImage read_with_libtiff_scanlines(const InputFile& file);

/// `raster` has one sample for each pixel, or three.
void write_with_libpng(OutputFile& file, const Raster& raster);
void write_with_libspng(OutputFile& file, const Raster& raster);
void write_with_libtiff(OutputFile& file, const Raster& raster);

}  // namespace limen::bench
