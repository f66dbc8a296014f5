#pragma once

#include "app/model/session/directory_browser.hpp"
#include "app/ui/dialogs/file_request.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// The file dialog for desktops without a portal.
class BuiltInDialog {
 public:
  explicit BuiltInDialog(FileRequest request);

  /// Returns false once it has closed.
  bool draw_dialog(Ui& ui);

 private:
  void draw_location_bar(Ui& ui, Rect row);
  void draw_entries(Ui& ui, const Rect& area);
  void draw_name_row(Ui& ui, Rect row);
  void draw_overwrite_prompt(Ui& ui, Rect row);

  void handle_entry_click(size_t index, bool is_double_click);
  void enter_directory(const std::filesystem::path& directory);
  void submit_selection();
  void submit_save_path(std::filesystem::path path);
  void accept_paths(std::vector<std::filesystem::path> paths);
  bool is_saving() const { return request_.kind == FileRequest::Kind::save; }

  FileRequest request_;
  DirectoryBrowser browser_;
  std::string name_;
  std::string error_;
  /// The existing file for which the overwrite prompt is shown.
  std::filesystem::path overwrite_path_;
  std::optional<double> open_time_;
  bool focus_name_ = true;
  bool scroll_to_top_ = false;
  bool closed_ = false;
};

}  // namespace limen::gui
