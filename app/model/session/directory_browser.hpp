#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace limen::gui {

/// The current directory and selection of the built-in file dialog.
class DirectoryBrowser {
 public:
  struct Entry {
    std::filesystem::path path;
    bool is_directory = false;
    bool is_selected = false;
  };
  enum class SelectionMode { replace, toggle, extend };

  /// Throws FileError, leaving the current directory unchanged.
  void change_directory(const std::filesystem::path& directory);

  const std::filesystem::path& get_directory() const { return directory_; }
  /// Directories, then files, each in natural order. Excludes hidden files.
  std::span<const Entry> get_entries() const { return entries_; }

  void select_entry(size_t index, SelectionMode mode);
  std::vector<std::filesystem::path> get_selected_paths() const;
  /// Resolves `text`, which may be absolute, start with "~", or be relative to the current directory.
  std::filesystem::path resolve_path(std::string_view text) const;

 private:
  std::filesystem::path directory_;
  std::vector<Entry> entries_;
  size_t anchor_index_ = 0;
};

}  // namespace limen::gui
