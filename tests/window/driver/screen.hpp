#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/base/temporary_directory.hpp"
#include "gpu/core/views.hpp"
#include "tests/window/driver/process.hpp"

namespace limen::driver {

using gui::TemporaryDirectory;
using Colour = std::array<uint8_t, 3>;

struct Screenshot {
  Size size;
  std::vector<Colour> pixels;

  Colour get_pixel(int x, int y) const { return pixels.at(size_t(y) * size.width + x); }
  void write_ppm(const std::filesystem::path& path) const;
};

/// An X display with at most one Limen window on it: a new Xvfb, which becomes this process's DISPLAY, or the current
/// one if LIMEN_USE_DISPLAY is set.
class Screen {
 public:
  /// `size` and `dpi` apply only to a new Xvfb.
  explicit Screen(Size size = {1280, 720}, int dpi = 96);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  std::string get_title() const;
  /// `x` and `y` are window coordinates.
  void move_pointer(int x, int y) const;
  /// Buttons 4 and 5 are the wheel.
  void set_button(int button, bool down) const;
  /// `key` is an X keysym name, such as "Return".
  void set_key(const std::string& key, bool down) const;
  void resize_window(Size size) const;
  /// Emulates a window manager that minimises or restores the window.
  void set_minimised(bool minimised) const;
  Screenshot capture_screenshot() const;
  /// Drags files onto the window, by the XDND protocol as a file manager does.
  void drop_files(std::span<const std::filesystem::path> paths) const;

 private:
  /// Keeps Xlib's macros out of this header.
  struct Connection;

  /// The screen position of the window's top-left corner.
  std::array<int, 2> get_window_origin() const;

  TemporaryDirectory directory_;
  std::optional<Process> server_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace limen::driver
