#include "app/ui/dialogs/built_in_dialog.hpp"

#include <format>
#include <utility>

#include "app/base/file_error.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

constexpr const char* popup_id = "file dialog";
/// The duration of Dear ImGui's modal background fade.
constexpr double fade_seconds = 0.25;
constexpr float footer_button_width = 92;

bool is_existing_directory(const fs::path& path) {
  std::error_code ignored_error;
  return fs::is_directory(path, ignored_error);
}

bool is_existing_path(const fs::path& path) {
  std::error_code ignored_error;
  return fs::exists(fs::symlink_status(path, ignored_error));
}

bool draw_footer_button(Ui& ui, const std::string& id, Rect& row, std::string_view label, Button::Variant variant) {
  const bool clicked =
      draw_button(ui, id, row.cut_right_strip(ui.scale_px(footer_button_width)), {.label = label, .variant = variant});
  row.cut_right_strip(ui.scale_px(metrics::gap));
  return clicked;
}

}  // namespace

BuiltInDialog::BuiltInDialog(FileRequest request) : request_(std::move(request)), name_(request_.suggested_name) {
  enter_directory(request_.directory);
  if (browser_.get_directory().empty()) enter_directory("/");
}

bool BuiltInDialog::draw_dialog(Ui& ui) {
  if (!open_time_) {
    open_time_ = ImGui::GetTime();
    ImGui::OpenPopup(popup_id);
  }
  if (ImGui::GetTime() < *open_time_ + fade_seconds) ui.schedule_redraw(0);

  const Rect available_rect = get_screen_rect().make_inset(ui.scale_px(24), ui.scale_px(24));
  const Rect box = available_rect.make_centred_rect(std::min(ui.scale_px(720), available_rect.get_width()),
                                                    std::min(ui.scale_px(520), available_rect.get_height()));
  ImGui::SetNextWindowPos(box.get_min_corner());
  ImGui::SetNextWindowSize(box.get_size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui.scale_px(10));
  const bool open = ImGui::BeginPopupModal(popup_id, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!open) return false;

  Rect remaining = box.make_inset(ui.scale_px(20), ui.scale_px(16));
  draw_text(ui, remaining.cut_top_strip(ui.scale_px(metrics::control)), request_.title, heading_style);
  draw_location_bar(ui, remaining.cut_top_strip(ui.scale_px(44)).make_centred_row(ui.scale_px(metrics::control)));
  const Rect last_row = remaining.cut_bottom_strip(ui.scale_px(32));
  const Rect error_row = remaining.cut_bottom_strip(ui.scale_px(32));
  draw_entries(ui, remaining);
  if (overwrite_path_.empty()) {
    draw_name_row(ui, last_row);
  } else {
    draw_overwrite_prompt(ui, last_row);
  }
  draw_text(ui, error_row, error_, {palette::error});
  if (!error_.empty()) ui.widget_rects["dialog.error"] = error_row;

  if (closed_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return !closed_;
}

void BuiltInDialog::draw_location_bar(Ui& ui, Rect row) {
  const auto draw_tool_button = [&](const char* id, Icon icon, std::string_view help) {
    const bool clicked = draw_button(ui, id, row.cut_left_strip(row.get_height()),
                                     {.icon = icon, .help = help, .variant = Button::Variant::filled});
    row.cut_left_strip(ui.scale_px(metrics::gap));
    return clicked;
  };
  if (draw_tool_button("dialog.up", Icon::up, "The folder above"))
    enter_directory(browser_.get_directory().parent_path());
  if (draw_tool_button("dialog.home", Icon::home, "Your home folder")) enter_directory(browser_.resolve_path("~"));
  if (const auto typed = draw_value_box(ui, "dialog.folder", row, escape_non_printable(browser_.get_directory())))
    enter_directory(browser_.resolve_path(*typed));
}

void BuiltInDialog::draw_entries(Ui& ui, const Rect& area) {
  fill_rounded_rect(ui, area, palette::panel);
  if (browser_.get_entries().empty())
    draw_text(ui, area, "This folder is empty", {palette::faint, Font::body, Align::centre});

  const ScrollArea scroll("entries", area);
  if (std::exchange(scroll_to_top_, false)) ImGui::SetScrollY(0);
  std::optional<size_t> pressed;
  Column(ui, ui.scale_px(4), ui.scale_px(4))
      .draw_visible_rows(browser_.get_entries().size(), metrics::control, [&](size_t i, Rect row) {
        const DirectoryBrowser::Entry& entry = browser_.get_entries()[i];
        draw_list_row(ui, std::format("dialog.entry.{}", i), row, entry.is_selected);
        if (ImGui::IsItemActivated()) pressed = i;
        draw_icon(ui, row.cut_left_strip(ui.scale_px(34)), entry.is_directory ? Icon::directory : Icon::file,
                  entry.is_directory ? palette::accent : palette::faint);
        draw_text(ui, row, escape_non_printable(entry.path.filename()));
      });
  if (pressed) handle_entry_click(*pressed, ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
}

void BuiltInDialog::draw_name_row(Ui& ui, Rect row) {
  bool submitted =
      draw_footer_button(ui, "dialog.accept", row, is_saving() ? "Save" : "Open", Button::Variant::primary);
  if (draw_footer_button(ui, "dialog.cancel", row, "Cancel", Button::Variant::filled) || ui.escape_pressed)
    closed_ = true;
  const bool is_other_input_active = ImGui::GetIO().WantTextInput;
  if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
  const char* hint = is_saving() ? "File name"
                     : request_.kind == FileRequest::Kind::open_file
                         ? "A name or path"
                         : "A name or path, or nothing to open the whole folder";
  submitted |= draw_text_box(ui, "dialog.name", row, name_, hint) || (ui.enter_pressed && !is_other_input_active);
  if (submitted) submit_selection();
}

void BuiltInDialog::draw_overwrite_prompt(Ui& ui, Rect row) {
  if (draw_footer_button(ui, "dialog.replace", row, "Replace", Button::Variant::primary))
    accept_paths({overwrite_path_});
  const bool declined =
      draw_footer_button(ui, "dialog.keep", row, "Keep it", Button::Variant::filled) || ui.escape_pressed;
  draw_icon(ui, row.cut_left_strip(ui.scale_px(28)), Icon::warning, palette::warning);
  draw_text(ui, row, std::format("“{}” already exists. Replace it?", escape_non_printable(overwrite_path_.filename())));
  if (!declined) return;
  overwrite_path_.clear();
  focus_name_ = true;
}

void BuiltInDialog::handle_entry_click(size_t index, bool is_double_click) {
  using Selection = DirectoryBrowser::SelectionMode;
  const DirectoryBrowser::Entry entry = browser_.get_entries()[index];
  const ImGuiIO& io = ImGui::GetIO();
  if (is_double_click && entry.is_directory) return enter_directory(entry.path);
  overwrite_path_.clear();
  if (is_saving()) {
    browser_.select_entry(index, Selection::replace);
    if (!entry.is_directory) name_ = entry.path.filename();
  } else {
    browser_.select_entry(index, io.KeyShift ? Selection::extend : io.KeyCtrl ? Selection::toggle : Selection::replace);
    name_.clear();
  }
  if (is_double_click) submit_selection();
}

void BuiltInDialog::enter_directory(const fs::path& directory) {
  try {
    browser_.change_directory(directory);
    error_.clear();
    overwrite_path_.clear();
    scroll_to_top_ = true;
  } catch (const FileError& error) {
    error_ = error.what();
  }
}

void BuiltInDialog::submit_selection() {
  focus_name_ = true;
  if (name_.empty()) {
    if (is_saving()) return;
    const std::vector<fs::path> selected = browser_.get_selected_paths();
    if (request_.kind == FileRequest::Kind::open_file) {
      if (selected.empty()) return;
      return is_existing_directory(selected.front()) ? enter_directory(selected.front())
                                                     : accept_paths({selected.front()});
    }
    return accept_paths(selected.empty() ? std::vector{browser_.get_directory()} : selected);
  }
  const fs::path path = browser_.resolve_path(name_);
  if (is_existing_directory(path) && request_.kind != FileRequest::Kind::open_directory) {
    name_ = request_.suggested_name;
    enter_directory(path);
  } else if (is_saving()) {
    submit_save_path(path);
  } else if (is_existing_path(path)) {
    accept_paths({path});
  } else {
    error_ = FileError(path, "there is no such file").what();
  }
}

void BuiltInDialog::submit_save_path(fs::path path) {
  if (!path.has_extension()) path += fs::path(request_.suggested_name).extension();
  error_.clear();
  if (!is_existing_directory(path.parent_path())) {
    error_ = FileError(path.parent_path(), "there is no such folder").what();
  } else if (is_existing_path(path)) {
    overwrite_path_ = path;
  } else {
    accept_paths({path});
  }
}

void BuiltInDialog::accept_paths(std::vector<fs::path> paths) {
  if (!std::exchange(closed_, true)) request_.on_chosen(std::move(paths));
}

}  // namespace limen::gui
