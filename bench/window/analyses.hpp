#pragma once

#include <filesystem>

#include "app/cli/command_line.hpp"
#include "tests/window/driver/screen.hpp"

namespace limen::gui {

/// Times each analysis of the request's image, without a window. Fitting uses the mask at `ground_truth_path`.
void time_analyses(const WindowRequest& request, const std::filesystem::path& ground_truth_path);

/// Scrolls a sorted table of a million objects with the real mouse, and times its frames.
void time_long_table(const driver::Screen& screen, BackendChoice backend);

}  // namespace limen::gui
