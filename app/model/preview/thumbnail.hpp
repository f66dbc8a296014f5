#pragma once

#include <array>
#include <vector>

#include "app/model/preview/preview.hpp"
#include "gpu/core/viewport.hpp"

namespace limen::gui {

struct Thumbnail {
  Size size;
  std::vector<std::array<uint8_t, 4>> rgba;
};

/// The centre of the image's first plane, scaled to fill `size`, in its automatic contrast. It runs on the CPU.
Thumbnail make_thumbnail(Evaluator& evaluator, std::shared_ptr<const ImageSource> image, Size size);
/// `display_image` may be on any backend.
Thumbnail make_thumbnail(const DisplayImage& display_image, const Viewport& crop);

}  // namespace limen::gui
