#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "gpu/dispatch/backends.hpp"
#include "gpu/recipe/recipe.hpp"

namespace limen {

/// The window's initial inputs and settings.
struct WindowRequest {
  /// Files and directories, not yet validated. A recipe among the arguments goes to `recipe` instead.
  std::vector<std::filesystem::path> paths;
  /// One layer without steps if no recipe or step was given.
  Recipe recipe;
  BackendChoice backend = BackendChoice::automatic;
  /// From --pixel-size, or else from the exported image that is the recipe.
  std::optional<PixelSize> pixel_size = {};
  bool adopts_dpi = false;
};

/// Runs a subcommand and returns its exit status, or returns a WindowRequest if there is no subcommand.
std::variant<int, WindowRequest> run_command_line(int argc, char** argv);

}  // namespace limen
