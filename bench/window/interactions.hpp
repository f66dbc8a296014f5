#pragma once

#include <filesystem>

#include "app/cli/command_line.hpp"
#include "tests/window/driver/screen.hpp"

namespace limen::gui {

/// Times the interactions other than sliders: opening, switching images, panning, zooming, background queries and
/// saving. `request.paths` holds two images and then a stack.
void time_interactions(const driver::Screen& screen, const WindowRequest& request);

}  // namespace limen::gui
