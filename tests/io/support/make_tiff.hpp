#pragma once

#include <tiffio.h>

#include <map>

#include "tests/io/support/files.hpp"

namespace limen::test {

/// A page for libtiff to write.
struct PageSpec {
  Pattern pattern = make_noise_pattern(256);
  Size size{37, 23};
  int bits = 8;
  int format = SAMPLEFORMAT_UINT;
  int samples = 1;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int compression = COMPRESSION_NONE;
  int predictor = PREDICTOR_NONE;
  bool planar = false;
  /// The side length of square tiles, or 0 for strips.
  int tile = 0;
  int rows_per_strip = 8;
  /// The index of a strip or tile to omit, or -1.
  int absent_block = -1;
  std::string description = {};
  /// Sets additional tags.
  std::function<void(TIFF*)> tags = {};
};

/// `mode` is libtiff's: "wb" is big-endian and "w8" BigTIFF.
Path make_tiff(const Path& path, const std::vector<PageSpec>& pages, const char* mode = "w");

/// Returns `count` pages, each filled with its zero-based index. The first page has `description`.
std::vector<PageSpec> make_numbered_pages(int count, const std::string& description = {});

/// For PageSpec::tags.
std::function<void(TIFF*)> make_resolution_tags(double x, double y, int unit);
std::function<void(TIFF*)> make_no_data_tag(const std::string& value);
std::function<void(TIFF*)> make_subfile_tag(int type);
/// Sets a 256-entry palette. `get_entry(index, colour)` returns a component from 0 to 255.
std::function<void(TIFF*)> make_palette_tag(const std::function<int(int index, int colour)>& get_entry);

/// Returns a big-endian TIFF with one directory of LONG `tags`, followed by `data`, where its only strip starts.
std::string make_minimal_tiff(std::map<int, uint32_t> tags, const std::string& description, const std::string& data);

}  // namespace limen::test
