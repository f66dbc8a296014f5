#pragma once

#include "app/io/pixels/encoding.hpp"
#include "app/io/tiff/tiff_handle.hpp"

namespace limen {

/// Overrides of a page's colour tags, derived from the file's description.
struct PageOptions {
  bool ignores_palette = false;
  bool ignores_white_is_zero = false;
  /// If true, samples tagged as RGB or alpha are treated as independent channels.
  bool has_independent_samples = false;
};

/// The pixel format and storage layout given by the tags of one directory.
struct TiffPage {
  /// The implementation that decodes stored bytes to samples.
  enum class DecodePath {
    /// Uncompressed, LZW and Deflate data, with memory use that is independent of the strip size.
    streams,
    libtiff,
    /// libtiff's RGBA interface, for subsampled YCbCr and old-style JPEG.
    libtiff_rgba,
  };

  /// Reads the handle's current directory.
  TiffPage(const TiffHandle& tiff, PageOptions options);

  /// Configures `tiff` to output the sample format of `encoding`.
  void configure_handle(const TiffHandle& tiff) const;
  ImageInfo make_page_info(const TiffHandle& tiff) const;

  /// Strips and tiles are both blocks.
  int get_block_column_count() const { return divide_rounding_up(encoding.size.width, block_size.width); }
  int get_blocks_per_sample() const {
    return get_block_column_count() * divide_rounding_up(encoding.size.height, block_size.height);
  }
  int get_block_count() const { return get_blocks_per_sample() * (is_planar ? encoding.samples_per_pixel : 1); }
  int get_block_sample_count() const { return is_planar ? 1 : encoding.samples_per_pixel; }
  size_t get_block_stride() const {
    return divide_rounding_up(size_t(block_size.width) * get_block_sample_count() * encoding.sample.bits, 8);
  }

  Encoding encoding;
  DecodePath decode_path = DecodePath::libtiff;
  int compression;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int predictor = PREDICTOR_NONE;
  bool is_tiled;
  bool is_planar = false;
  /// Whether the file's byte order differs from the host's.
  bool is_byte_swapped;
  Size block_size;

 private:
  void read_samples(const TiffHandle& tiff);
  void read_colour(const TiffHandle& tiff, PageOptions options);
  void read_palette(const TiffHandle& tiff);
  void read_alpha(const TiffHandle& tiff);
  void read_blocks(const TiffHandle& tiff);
  void select_rgba_decoding(const TiffHandle& tiff);
  void select_stream_decoding(const TiffHandle& tiff);
};

std::optional<Dpi> read_dpi(const TiffHandle& tiff);

}  // namespace limen
