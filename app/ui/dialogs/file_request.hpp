#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace limen::gui {

struct FileRequest {
  enum class Kind { open_file, open_files, open_directory, save };

  Kind kind = Kind::open_files;
  std::string title;
  std::filesystem::path directory;
  /// For saving.
  std::string suggested_name;
  /// Called on the UI thread with at least one path, unless the user cancels. The user has confirmed any overwrite.
  std::function<void(std::vector<std::filesystem::path>)> on_chosen;
};

}  // namespace limen::gui
