#pragma once

#include <stop_token>

#include "app/io/image_file.hpp"

namespace limen::gui {

/// Returns the 0-based index of the plane with the most signal in the file's first z stack. Reads a bounded number of
/// pixels, so it skips planes of a large stack.
int find_plane_with_signal(const ImageFile& file, const std::stop_token& stop);

}  // namespace limen::gui
