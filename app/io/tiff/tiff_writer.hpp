#pragma once

#include "app/base/output_file.hpp"
#include "app/io/pixels/raster.hpp"
#include "app/io/tiff/tiff_handle.hpp"

namespace limen {

/// The tags that give a page its scale.
struct TiffScale {
  /// Pixels per inch if `is_per_inch`, otherwise pixels per the unit named in `description`.
  std::optional<Dpi> resolution;
  bool is_per_inch = true;
  std::string description;
};

/// Writes 1-bit pages as Group 4 and others with Deflate.
class TiffWriter {
 public:
  /// `uncompressed_bytes`, the total size of all pages, selects classic TIFF or BigTIFF. A non-empty `software` is
  /// written to the first page.
  TiffWriter(OutputFile& file, uint64_t uncompressed_bytes, const std::string& software);

  /// The file is complete after each page.
  void add_page(const Raster& raster, const TiffScale& scale);

 private:
  void set_layout(const Raster& raster);
  void set_no_data(double value);
  void write_mask(const Raster& raster);
  void write_group_4(const Raster& raster);
  void write_deflate_strips(const Raster& raster, int photometric);
  void set_tag(uint32_t tag, auto value);

  TiffHandle tiff_;
};

}  // namespace limen
