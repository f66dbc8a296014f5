#pragma once

#include "gpu/core/warp.hpp"

// ImageJ and QuPath show an image as it is stored, whereas Limen applies its Exif orientation, from 1 to 8.
namespace limen {

Size get_stored_size(Size upright_size, int orientation);

/// From positions in the result of `warp`, whose source is the upright image, to positions in the stored image.
AffineMap make_stored_position_map(const Warp& warp, int orientation);

}  // namespace limen
