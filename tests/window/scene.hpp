#pragma once

#include <filesystem>
#include <format>
#include <fstream>

#include "app/io/image_file.hpp"

/// A 12-bit test image: a row of six discs of increasing brightness, in the upper part of a dark vertical gradient.
namespace limen::scene {

inline constexpr Size size{421, 203};
inline constexpr int disc_count = 6;
inline constexpr int disc_y = 70;
inline constexpr int disc_radius = 24;

constexpr int get_disc_x(int disc) { return 45 + 65 * disc; }
constexpr int get_disc_value(int disc) { return 1500 + 400 * disc; }

constexpr int get_pixel_value(int x, int y) {
  for (int disc = 0; disc < disc_count; ++disc) {
    const int dx = x - get_disc_x(disc);
    const int dy = y - disc_y;
    if (dx * dx + dy * dy <= disc_radius * disc_radius) return get_disc_value(disc);
  }
  return 100 + y;
}

constexpr int count_discs_above(double level) {
  int count = 0;
  for (int disc = 0; disc < disc_count; ++disc) count += get_disc_value(disc) > level;
  return count;
}

/// As a 16-bit PGM file.
inline std::filesystem::path write_image(const std::filesystem::path& path) {
  std::ofstream file(path, std::ios::binary);
  file << std::format("P5\n{} {}\n65535\n", size.width, size.height);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) file << char(get_pixel_value(x, y) >> 8) << char(get_pixel_value(x, y));
  }
  return path;
}

/// Counts the pixels of `mask_file` that differ from `get_pixel_value(x, y) > level`.
inline int count_mismatched_pixels(const std::filesystem::path& mask_file, double level) {
  const AnyImage mask = ImageFile(mask_file).decode_plane(0).channels.at(0);
  if (mask.get_size() != size) return int(size.get_area());
  int mismatch_count = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      mismatch_count += mask.fetch_pixel(x, y) != (get_pixel_value(x, y) > level ? 255 : 0);
  }
  return mismatch_count;
}

}  // namespace limen::scene
