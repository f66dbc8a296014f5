#include "app/model/session/opening.hpp"

#include "app/batch/input_listing.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "app/recipe_io/region_file.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

/// On failure, appends to `opened.errors` and returns false.
bool open_file(const fs::path& path, OpenResult& opened) {
  try {
    if (is_region_file(path)) {
      opened.region_files.push_back(std::make_shared<const RegionFile>(path));
    } else if (is_recipe_file(path)) {
      opened.recipe = read_recipe(path);
    } else {
      opened.images.push_back(std::make_shared<const ImageFile>(path));
    }
    return true;
  } catch (const FileError& error) {
    opened.errors.emplace_back(error.what());
  } catch (const std::exception& error) {
    opened.errors.emplace_back(FileError(path, error.what()).what());
  }
  return false;
}

}  // namespace

OpenResult open_paths(std::span<const fs::path> paths, const std::stop_token& stop) {
  InputListing listing = list_inputs(paths, stop);
  OpenResult opened;
  opened.errors = std::move(listing.errors);
  opened.notes = std::move(listing.notes);
  for (size_t i = 0; i < listing.files.size() && !stop.stop_requested(); ++i) {
    if (!open_file(listing.files[i], opened)) continue;
    const fs::path& path = paths[listing.path_indices[i]];
    if (opened.opened_paths.empty() || opened.opened_paths.back() != path) opened.opened_paths.push_back(path);
  }
  return opened;
}

}  // namespace limen::gui
