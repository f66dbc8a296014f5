#include "app/model/session/directory_browser.hpp"

#include <algorithm>
#include <cstdlib>

#include "app/base/file_error.hpp"
#include "app/io/directory_scan.hpp"

namespace limen::gui {

namespace fs = std::filesystem;

void DirectoryBrowser::change_directory(const fs::path& directory) {
  try {
    const fs::path canonical_path = fs::canonical(directory.empty() ? "." : directory);
    std::vector<Entry> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(canonical_path)) {
      std::error_code ignored_error;
      if (!entry.path().filename().native().starts_with('.'))
        entries.push_back({entry, entry.is_directory(ignored_error)});
    }
    std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
      return a.is_directory != b.is_directory ? a.is_directory
                                              : is_less_in_natural_order(a.path.native(), b.path.native());
    });
    directory_ = canonical_path;
    entries_ = std::move(entries);
    anchor_index_ = 0;
  } catch (const fs::filesystem_error& error) {
    throw FileError(directory, error.code().message());
  }
}

void DirectoryBrowser::select_entry(size_t index, SelectionMode mode) {
  if (mode != SelectionMode::extend) anchor_index_ = index;
  if (mode == SelectionMode::toggle) {
    entries_[index].is_selected = !entries_[index].is_selected;
    return;
  }
  for (size_t i = 0; i < entries_.size(); ++i) {
    entries_[i].is_selected = i >= std::min(anchor_index_, index) && i <= std::max(anchor_index_, index);
  }
}

std::vector<fs::path> DirectoryBrowser::get_selected_paths() const {
  std::vector<fs::path> paths;
  for (const Entry& entry : entries_) {
    if (entry.is_selected) paths.push_back(entry.path);
  }
  return paths;
}

fs::path DirectoryBrowser::resolve_path(std::string_view text) const {
  const char* home = std::getenv("HOME");
  if (home && (text == "~" || text.starts_with("~/"))) return home + std::string(text.substr(1));
  return directory_ / text;
}

}  // namespace limen::gui
