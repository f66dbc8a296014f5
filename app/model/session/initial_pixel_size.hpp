#pragma once

#include <expected>

#include "app/io/image_file.hpp"

namespace limen::gui {

/// The pixel size given on the command line, applied to each newly opened image.
struct InitialPixelSize {
  std::optional<PixelSize> pixel_size = {};
  /// Whether each image uses its own print resolution. Ignored if `pixel_size` is set.
  bool adopts_dpi = false;

  /// The override for `file`, if any, or a message that says why its print resolution cannot be adopted.
  std::expected<std::optional<PixelSize>, std::string> get_override(const ImageFile& file) const;
};

}  // namespace limen::gui
