#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "app/render/image_renderer.hpp"
#include "app/ui/editor_context.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/toolkit/ui.hpp"

// Builds the renderer's Scene from the user's view settings.
namespace limen::gui {

Rgb convert_to_rgb(ImU32 colour);

/// Framebuffer pixels per window coordinate.
float get_screen_density();

/// The size of `box` in framebuffer pixels; at least 1 x 1, even for an empty `box` in a tiny window.
Size compute_sample_size(const Rect& box);
Pane make_pane(const Rect& box, BitMask mask = {});

/// A scene of `display_image` with the user's contrast and colours, without panes.
Scene make_base_scene(const Ui& ui, const EditorContext& editor, const DisplayImage& display_image,
                      const Viewport& viewport);

/// make_base_scene() of the unfiltered image: the composite if there is one.
Scene make_original_scene(const Ui& ui, const EditorContext& editor, const Viewport& viewport);

/// The view that can be drawn now: the result of a step before the threshold is a gray image, and a computed view may
/// be pending or not apply.
View resolve_view(View requested, const Preview& preview);

/// A scene of the current image in the selected view, with one pane at `area`. Fills `legend` if the scene has
/// highlights. Throws DeviceError.
Scene make_view_scene(const Ui& ui, const EditorContext& editor, const Rect& area, std::vector<NamedColour>& legend);

}  // namespace limen::gui
