#include "app/render/native_window.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>

#include "gpu/core/error.hpp"

namespace limen::gui {
namespace {

constexpr Size preferred_size{1440, 900};
constexpr Size min_window_size{1000, 600};

[[noreturn]] void throw_window_error(std::string_view problem) {
  const char* detail = nullptr;
  glfwGetError(&detail);
  throw Error(std::format("{} ({}).\nTo threshold images without a window, see `limen run --help`.", problem,
                          detail ? detail : "no reason given"));
}

/// Multiplies `size` by the primary monitor's content scale and clamps it to the work area.
Size fit_to_monitor(Size size) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (!monitor) return size;
  float scale = 1;
  Size work_area;
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &work_area.width, &work_area.height);
  return {std::min(int(size.width * scale), work_area.width), std::min(int(size.height * scale), work_area.height)};
}

}  // namespace

NativeWindow::GlfwLibrary::GlfwLibrary() {
#ifdef GLFW_PLATFORM_X11
  // GLFW 3.4's Wayland back end can abort when a file is dragged over the window, so prefer XWayland.
  if (std::getenv("DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11))
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (!glfwInit()) throw_window_error("There is no display to open a window on");
}

NativeWindow::GlfwLibrary::~GlfwLibrary() { glfwTerminate(); }

NativeWindow::NativeWindow() : window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Limen");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "limen");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "limen");
#endif
  const Size size = fit_to_monitor(preferred_size);
  window_.reset(glfwCreateWindow(size.width, size.height, title_.c_str(), nullptr, nullptr));
  if (!window_) throw_window_error("The window needs OpenGL 3.3, which this display does not offer");

  const Size min_size = fit_to_monitor(min_window_size);
  glfwSetWindowSizeLimits(get_handle(), min_size.width, min_size.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(get_handle());
  if (!gladLoadGL(glfwGetProcAddress)) throw_window_error("OpenGL's functions cannot be loaded");
  glfwSwapInterval(1);
}

NativeWindow::Metrics NativeWindow::get_metrics() const {
  const auto query_size = [&](auto query) {
    Size size;
    query(get_handle(), &size.width, &size.height);
    return size;
  };
  // The queries are not atomic, so retry if the window was resized between them.
  Size size;
  Size framebuffer_size;
  do {
    size = query_size(glfwGetWindowSize);
    framebuffer_size = query_size(glfwGetFramebufferSize);
  } while (size != query_size(glfwGetWindowSize));
  const float density =
      size.width > 0 && framebuffer_size.width > 0 ? float(framebuffer_size.width) / float(size.width) : 1;
  float scale = 1;
  glfwGetWindowContentScale(get_handle(), &scale, nullptr);
  // The layout needs `min_window_size`. On a screen too small for that, it shrinks in steps, but not below 96 DPI.
  const float fitting_scale = std::floor(10 * std::min(float(size.width) / min_window_size.width,
                                                       float(size.height) / min_window_size.height)) /
                              10;
  return {size, density, std::min(scale / density, std::max(fitting_scale, 1.F))};
}

void NativeWindow::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(get_handle(), title.c_str());
}

}  // namespace limen::gui
