#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace limen {

/// Natural sort order, case-insensitive and numeric: "img2" precedes "IMG10".
bool is_less_in_natural_order(std::string_view a, std::string_view b);

/// The entries of a directory, classified by name and file signature. Each list is in natural order.
struct DirectoryContents {
  /// Matched by signature or by extension, so that a corrupt image is reported when read instead of being skipped.
  std::vector<std::filesystem::path> images;
  std::vector<std::filesystem::path> hidden_images;
  std::vector<std::filesystem::path> unsupported_images;
  /// Excludes hidden directories.
  std::vector<std::filesystem::path> subdirectories;
};

/// Throws FileError.
DirectoryContents scan_directory(const std::filesystem::path& directory);

/// Returns the `images` of scan_directory(). list_inputs() filters them further.
std::vector<std::filesystem::path> list_images(const std::filesystem::path& directory);

}  // namespace limen
