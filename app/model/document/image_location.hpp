#pragma once

#include <filesystem>

namespace limen::gui {

/// Identifies an image however its path was spelled. For a sample, both paths are its bare file name. For a group
/// of files, the name is FileGroup::wildcard_name, so that its edits are not those of its first file.
struct ImageLocation {
  /// The canonical directory and the file's own name. Two symbolic links to one file are two images.
  std::filesystem::path path;
  /// `path` with a final symbolic link resolved too. Stored edits are matched by this path.
  std::filesystem::path target_path = path;
};

/// Accesses the file system, so do not call it on the UI thread. The file need not exist.
ImageLocation resolve_location(const std::filesystem::path& path);

}  // namespace limen::gui
