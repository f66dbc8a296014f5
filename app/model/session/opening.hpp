#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "app/io/image_file.hpp"
#include "gpu/recipe/recipe.hpp"

namespace limen {
class RegionFile;
}  // namespace limen

namespace limen::gui {

/// The result of open_paths().
struct OpenResult {
  std::vector<std::shared_ptr<const ImageFile>> images;
  /// The last recipe among the paths.
  std::optional<Recipe> recipe;
  std::vector<std::shared_ptr<const RegionFile>> region_files;
  /// The paths that yielded an image, a recipe or regions.
  std::vector<std::filesystem::path> opened_paths;
  /// One message for each path that failed.
  std::vector<std::string> errors;
  /// What was skipped and why.
  std::vector<std::string> notes;
};

/// Reads recipes, regions and image headers. A directory expands to the images that `list_inputs` selects.
OpenResult open_paths(std::span<const std::filesystem::path> paths, const std::stop_token& stop = {});

}  // namespace limen::gui
