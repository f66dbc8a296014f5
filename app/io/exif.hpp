#pragma once

#include <string_view>

#include "app/io/image_info.hpp"

namespace limen {

struct Exif {
  int orientation = 1;
  std::optional<Dpi> dpi = {};
  /// A camera's DPI is a nominal print setting, unrelated to the scale of the scene.
  bool is_from_camera = false;
};

inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// `block` must start with exif_prefix. Returns default values for corrupt metadata.
Exif parse_exif(std::string_view block);

/// Converts the resolution tags shared by Exif and TIFF. `unit` is 2 for inches and 3 for centimetres.
std::optional<Dpi> convert_resolution_tags_to_dpi(double x, double y, int unit);

}  // namespace limen
