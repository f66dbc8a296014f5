#pragma once

#include <array>
#include <bit>

#include "app/io/image_info.hpp"

namespace limen {

/// The storage format of one sample. Samples whose width is not a multiple of 8 bits are packed MSB-first.
struct SampleFormat {
  int bits = 8;
  SampleKind kind = SampleKind::unsigned_integer;
  std::endian byte_order = std::endian::native;

  /// The 32-bit word of a wide integer to unpack: 0 for the low word, 1 for the high word.
  int word_index = 0;

  int get_bytes_per_pixel() const { return limen::get_bytes_per_pixel(bits, kind); }
  /// Whether samples can exceed the 24 bits that a float represents exactly.
  bool is_wide_integer() const { return kind != SampleKind::floating_point && bits > 24; }
};

enum class ColourModel {
  gray,
  white_is_zero,
  palette,
  /// A palette of grays only, decoded to one channel.
  gray_palette,
  rgb,
  cmyk,
  /// CMYK with 0 for full ink, as in JPEG.
  inverted_cmyk,
  /// CIE L*a*b* of 8 or 16 bits under D50, with a* and b* in two's complement. It becomes sRGB.
  lab,
  /// CIE XYZ, which becomes linear RGB.
  xyz,
};

/// Components use the value range of the index's pixel type.
struct PaletteEntry {
  std::array<uint16_t, 3> rgb{};
  bool is_transparent = false;
};

/// Describes how stored samples map to an image. Each decoder fills it in, and ImageBuilder performs the conversion.
struct Encoding {
  /// Before applying `orientation`.
  Size size;
  /// As in Exif, 1 to 8. Rows stored from the bottom up are orientation 4.
  int orientation = 1;

  SampleFormat sample;
  /// Includes the colour samples, then any extra channels and alpha.
  int samples_per_pixel = 1;
  /// Indices of the stored samples to use, in the order that `colour` expects. Empty means all, in stored order.
  std::vector<int> sample_order;

  ColourModel colour = ColourModel::gray;
  std::vector<PaletteEntry> palette;
  /// The value of full intensity, if it differs from the maximum of the sample format.
  std::optional<double> max_sample_value;

  /// The index of alpha among the samples in use.
  std::optional<int> alpha_index;
  /// For formats whose writers leave an unused alpha at zero.
  bool alpha_may_be_unused = false;
  /// The transparency colour key, one value per channel; empty if there is none.
  std::vector<double> transparent_colour;
  std::optional<double> no_data;

  /// Throws if `width` or `height` is zero or exceeds the size limits.
  void set_size(uint64_t width, uint64_t height);
  void set_palette(std::vector<PaletteEntry> entries);
  /// Whether the palette is a ramp from black to one colour, and therefore only a display lookup table.
  bool has_display_palette() const;
  /// Uses the palette indices as gray values. Transparent entries stay transparent.
  void use_palette_indices();
  /// Selects gray or RGB from the sample `count`, 1 to 4. With an even `count`, the last sample is alpha.
  void set_default_sample_layout(int count);

  bool is_transposed() const { return orientation >= 5; }
  /// Whether applying `orientation` reverses the stored x or y axis.
  bool is_x_reversed() const { return orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8; }
  bool is_y_reversed() const { return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7; }
  Size get_oriented_size() const { return is_transposed() ? Size{size.height, size.width} : size; }
  size_t get_row_byte_count(int width) const {
    return divide_rounding_up(size_t(width) * samples_per_pixel * sample.bits, 8);
  }
  bool has_palette() const { return colour == ColourModel::palette || colour == ColourModel::gray_palette; }
  bool has_transparent_entry() const;
  int get_colour_sample_count() const;
  bool is_rgb_output() const { return colour == ColourModel::palette || get_colour_sample_count() >= 3; }
  /// The channel count of the decoded image.
  int get_channel_count() const;
  /// Throws if decoding `image_count` such images at once would exceed the host memory.
  void check_memory(size_t image_count = 1) const;
};

/// Throws if an animation's canvas is far larger than a file of `file_size` bytes can fill.
void check_canvas_size(Size canvas, uint64_t file_size);

/// Returns an ImageInfo with the fields that `encoding` determines. `dpi` refers to the stored axes.
ImageInfo make_image_info(std::string format, const Encoding& encoding, std::optional<Dpi> dpi = {});

}  // namespace limen
