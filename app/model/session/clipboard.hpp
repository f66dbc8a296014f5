#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/base/output_file.hpp"

// The desktop's clipboard, through the xclip program. What it serves stays available after Limen ends. The functions
// block, so do not call them on the UI thread, which may have to answer them. They throw Error.
namespace limen::gui {

/// `content` is read before this returns. `type` is a MIME type or UTF8_STRING.
void write_clipboard(const OutputFile& content, const std::string& type);

struct PastedFiles {
  std::vector<std::filesystem::path> paths;
  /// Whether the one path is a new file that holds the clipboard's image.
  bool is_new_file = false;
};

/// The files that the clipboard names or, if it holds an image, a new file in `image_directory`.
PastedFiles read_clipboard(const std::filesystem::path& image_directory);

/// The local paths in lines of file URIs and absolute paths.
std::vector<std::filesystem::path> parse_path_list(std::string_view text);

}  // namespace limen::gui
