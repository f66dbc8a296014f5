#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/core/multi_channel_image.hpp"

namespace limen {

struct FileGroup;

/// Horizontal and vertical dots per inch.
struct Dpi {
  double x = 0;
  double y = 0;

  bool operator==(const Dpi&) const = default;
};

/// The physical pixel size and its metadata source.
struct Calibration {
  PixelSize pixel_size;
  /// Such as "ImageJ", "OME" or "resolution tags". Empty if uncalibrated; `pixel_size` is then 1 px.
  std::string source;
  /// In seconds.
  std::optional<double> frame_interval = {};

  explicit operator bool() const { return !source.empty(); }
  bool operator==(const Calibration&) const = default;
};

/// The source of a DPI value.
enum class DpiSource {
  resolution_tags,
  /// A camera's resolution is unrelated to the scene.
  camera,
  /// ImageJ saves the resolution of a scan as a calibration in inches.
  imagej,
};

/// The scale of one plane.
struct PlaneScale {
  Calibration calibration;
  std::optional<Dpi> dpi;
  DpiSource dpi_source = DpiSource::resolution_tags;

  bool operator==(const PlaneScale&) const = default;
};

enum class SampleKind { unsigned_integer, signed_integer, floating_point };

/// The size of the pixel type (uint8_t, uint16_t or float) that samples of this format decode to.
constexpr int get_bytes_per_pixel(int bits_per_sample, SampleKind sample_kind) {
  return sample_kind != SampleKind::unsigned_integer || bits_per_sample > 16 ? 4 : bits_per_sample > 8 ? 2 : 1;
}

/// Metadata from a file's headers. If pages differ, it describes the first.
struct ImageInfo {
  /// Such as "PNG" or "OME-TIFF".
  std::string format;
  /// The Software field of a TIFF or PNG. Limen writes its Provenance there.
  std::string software;
  /// After applying `orientation`.
  Size size;

  /// The stored sample format.
  int bits_per_sample = 8;
  SampleKind sample_kind = SampleKind::unsigned_integer;
  /// As stored, such as "gray", "palette" or "CMYK".
  std::string colour_model;
  bool has_alpha = false;
  std::optional<double> no_data = {};
  /// Set, though possibly empty, if the file calibrates its values, such as "HU". The pixels are then floats.
  std::optional<std::string> value_unit = {};
  /// The Exif orientation, 1 to 8, applied during decoding.
  int orientation = 1;

  /// One name per decoded channel, never empty: "red", "DAPI", "channel 2".
  std::vector<std::string> channel_names;
  /// The display colour of each channel as 0xRRGGBB, if the file states all of them; otherwise empty.
  std::vector<int> channel_colours = {};
  bool is_rgb = false;

  /// The plane index is `slice + frame * slice_count`, all zero-based. Pages without axis metadata count as slices.
  int slice_count = 1;
  int frame_count = 1;
  /// Whether the slices form a z axis, unlike the pages of a document or the positions of an OME-TIFF.
  bool is_z_stack = false;
  /// Whether all planes have the same size, channels and pixel type.
  bool is_uniform = true;

  Calibration calibration;
  /// The stored resolution, including a print resolution that does not count as a calibration.
  std::optional<Dpi> dpi = {};
  DpiSource dpi_source = DpiSource::resolution_tags;
  /// One entry per plane if the scales differ, as in some scans; otherwise empty.
  std::vector<PlaneScale> plane_scales;

  /// Other files required for decoding: the remaining members of an OME file set, or a mask sidecar.
  std::vector<std::filesystem::path> companion_files = {};
  /// Null unless open_file_group() made the image.
  std::shared_ptr<const FileGroup> group = {};
  /// Mismatches between the data and the metadata, such as the missing planes of a partial acquisition.
  std::vector<std::string> warnings = {};

  PlaneScale get_plane_scale(int plane) const {
    return plane_scales.empty() ? PlaneScale{calibration, dpi, dpi_source} : plane_scales.at(plane);
  }
  int get_channel_count() const { return int(channel_names.size()); }
  int get_plane_count() const { return slice_count * frame_count; }
  /// The memory size of one decoded plane, including row padding.
  size_t get_plane_byte_count() const {
    return size.get_padded_pixel_count() * get_channel_count() *
           (value_unit ? sizeof(float) : get_bytes_per_pixel(bits_per_sample, sample_kind));
  }
  /// Such as "16-bit", "8-bit signed" or "32-bit float".
  std::string format_bit_depth() const;
};

/// Returns names for channels that are unnamed in the file.
std::vector<std::string> make_default_channel_names(int channel_count, bool is_rgb);

}  // namespace limen
