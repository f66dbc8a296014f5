#pragma once

#include <memory>
#include <string>

#include "gpu/core/views.hpp"

struct GLFWwindow;

namespace limen::gui {

/// The program's one window, with its OpenGL 3.3 context current on the thread that made it.
class NativeWindow {
 public:
  struct Metrics {
    /// In window coordinates.
    Size size;
    /// Framebuffer pixels per window coordinate: 1 on X11, and the desktop's scale on Wayland.
    float density;
    /// The UI scale relative to 96 DPI, in window coordinates.
    float scale;
  };

  /// Throws an Error that names the missing requirement and suggests `limen run`.
  NativeWindow();

  GLFWwindow* get_handle() const { return window_.get(); }
  Metrics get_metrics() const;
  void set_title(const std::string& title);

 private:
  struct GlfwLibrary {
    GlfwLibrary();
    GlfwLibrary(const GlfwLibrary&) = delete;
    GlfwLibrary& operator=(const GlfwLibrary&) = delete;
    ~GlfwLibrary();
  };

  GlfwLibrary library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string title_ = "Limen";
};

}  // namespace limen::gui
