#pragma once

#include <functional>

#include "app/io/image_info.hpp"

namespace limen {

/// An image to write, generated row by row so that no full copy is held in memory.
struct Raster {
  Size size;
  /// 1, 8, 16 or 32. 1-bit samples are packed MSB-first, and 1 is white.
  int bits_per_sample = 8;
  SampleKind kind = SampleKind::unsigned_integer;
  /// 1 for gray or 3 for RGB, and one more for unassociated alpha.
  int samples_per_pixel = 1;
  /// Writes get_row_byte_count() bytes in host byte order. Must be thread-safe.
  std::function<void(int y, uint8_t* row)> fill_row;
  /// The value reserved for invalid pixels, if any.
  std::optional<double> no_data = {};
  /// Set if there are invalid pixels but no `no_data` value. Writes one byte per pixel: 0 if invalid, 255 if valid.
  std::function<void(int y, uint8_t* row)> fill_validity_row = {};

  bool is_rgb() const { return samples_per_pixel >= 3; }
  bool has_alpha() const { return samples_per_pixel % 2 == 0; }
  size_t get_row_byte_count() const {
    return divide_rounding_up(size_t(size.width) * samples_per_pixel * bits_per_sample, 8);
  }
};

}  // namespace limen
