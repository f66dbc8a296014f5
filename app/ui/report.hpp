#pragma once

#include <filesystem>

#include "app/ui/app_context.hpp"

namespace limen::gui {

/// Overwrites `path` with the window's state and widget rectangles as `key=value` lines, so that a script can drive the
/// window by mouse and keyboard and wait for results. docs/window.md lists the keys.
void write_report(const std::filesystem::path& path, AppContext& context, const Ui& ui, int frame);

}  // namespace limen::gui
