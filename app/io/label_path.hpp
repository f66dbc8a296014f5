#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// A label image's path as a pattern: it is relative to the image's directory, and {name} is the image's stem.
namespace limen {

std::filesystem::path expand_label_path(std::string_view pattern, const std::filesystem::path& image_path);

/// The pattern that gives `label_path` for this image, and the corresponding file for other images.
std::string make_label_pattern(const std::filesystem::path& label_path, const std::filesystem::path& image_path);

}  // namespace limen
