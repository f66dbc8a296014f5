#pragma once

#include <span>

#include "app/ui/image/gesture.hpp"
#include "app/ui/image/scenes.hpp"

// Annotations drawn over the image.
namespace limen::gui {

/// At the lower left.
void draw_scale_bar(Ui& ui, const ImageTransform& transform, const PixelSize& pixel_size);

/// At the lower right.
void draw_legend(Ui& ui, const Rect& area, std::span<const NamedColour> legend);

/// Lines between the pixels and, if they are large enough, their values in `image`. Throws DeviceError.
void draw_pixel_grid(Ui& ui, const ImageTransform& transform, const DisplayImage& image);
/// The divider of a split view, at `x`.
void draw_divider(Ui& ui, const Rect& area, float x);

}  // namespace limen::gui
