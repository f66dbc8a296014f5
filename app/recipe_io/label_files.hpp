#pragma once

#include <filesystem>
#include <vector>

#include "gpu/recipe/recipe.hpp"

namespace limen {

/// The label images that the steps of `recipe` read for the image at `image_path`. They need not exist.
std::vector<std::filesystem::path> list_label_files(const Recipe& recipe, const std::filesystem::path& image_path);

/// A suffix for hash_image() that covers those files; empty if there are none.
std::string hash_label_files(const Recipe& recipe, const std::filesystem::path& image_path);

}  // namespace limen
