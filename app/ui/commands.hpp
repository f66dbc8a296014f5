#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/ui/toolkit/imgui_host.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {

struct SaveKind;
struct AppContext;

/// A user action. It is in the command palette, and may have a shortcut, a button or a menu item.
struct Command {
  std::string_view id;
  std::string_view label;
  KeyPress shortcut;
  void (*action)(AppContext&);
  bool (*condition)(AppContext&) = nullptr;

  /// Such as "Ctrl+O"; empty without a shortcut.
  std::string format_shortcut() const;
  /// The label followed by the shortcut.
  std::string format_tooltip() const;
};

/// A command with two shortcuts is listed twice.
std::span<const Command> get_all_commands();
const Command& get_command(std::string_view id);
/// Runs the commands, and the actions that open a file dialog, for panels that have no access to what they change.
class CommandDispatcher {
 public:
  explicit CommandDispatcher(AppContext& context) : context_(&context) {}

  bool is_enabled(std::string_view id) const;
  /// Does nothing if the command is disabled.
  void run_command(std::string_view id) const;
  void run_shortcut(KeyPress press) const;
  /// Draws a button that runs the command `id`, which also supplies its tooltip and enabled state.
  void draw_command_button(Ui& ui, const std::string& id, const Rect& box, Button button_spec) const;

  bool can_save(const SaveKind& kind) const;
  /// Asks for a path, and saves the selected layer as it is now.
  void prompt_to_save(const SaveKind& kind, bool saves_all_planes) const;
  /// Asks for a directory, and exports what the contact sheet shows now.
  void prompt_to_export() const;
  void prompt_for_ground_truth() const;
  /// See ResultSaver::start_text_copy().
  void copy_text(std::function<std::string()> make_text, std::string success_message) const;
  /// Does nothing without a current image. See read_ground_truth().
  void load_ground_truth(const std::filesystem::path& path, std::optional<bool> is_inverted = {}) const;

 private:
  AppContext* context_;
};

}  // namespace limen::gui
