#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "app/render/native_window.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// Connects Dear ImGui to the window, and collects the input that the application handles: shortcuts and dropped files.
class ImGuiHost {
 public:
  explicit ImGuiHost(NativeWindow& window);
  ImGuiHost(const ImGuiHost&) = delete;
  ImGuiHost& operator=(const ImGuiHost&) = delete;
  ~ImGuiHost();

  /// Returns the key pressed for this frame, unless it belongs to the keyboard focus.
  std::optional<KeyPress> begin_frame(Ui& ui);
  void end_frame(Ui& ui);
  void render_draw_data();

  std::vector<std::filesystem::path> take_dropped_paths() { return std::exchange(dropped_paths_, {}); }

 private:
  /// A key state change or, if `character` is not 0, a typed character.
  struct KeyEvent {
    int key = 0;
    int scancode = 0;
    int action = 0;
    int modifiers = 0;
    unsigned character = 0;
  };

  static ImGuiHost& get_host(GLFWwindow* window);
  std::optional<KeyPress> dispatch_key_events();

  NativeWindow* window_;
  float theme_scale_ = 0;
  /// Cached, because a query takes six round trips to the X server.
  std::optional<NativeWindow::Metrics> metrics_;
  Size size_;
  int pending_frame_count_ = 0;
  std::deque<KeyEvent> key_events_;
  std::vector<std::filesystem::path> dropped_paths_;
};

}  // namespace limen::gui
