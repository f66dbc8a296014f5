#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/window/driver/screen.hpp"

namespace limen::driver {

/// A position in window coordinates.
struct ScreenPoint {
  int x = 0;
  int y = 0;
};

/// The parsed window report of the last frame.
class Report {
 public:
  explicit Report(const std::string& text);

  bool has_key(const std::string& key) const { return values_.contains(key); }
  /// The first value of `key`; empty if `key` is absent.
  std::string operator[](const std::string& key) const { return has_key(key) ? values_.at(key).front() : ""; }
  std::vector<std::string> get_values(const std::string& key) const;
  /// The keys that start with `prefix`, without it.
  std::vector<std::string> list_keys(const std::string& prefix) const;
  std::vector<double> parse_numbers(const std::string& key) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

/// The path of the executable `name` in the directory of this executable.
std::filesystem::path get_program_path(const std::string& name = "limen");

/// Drives the real program by mouse and keyboard. Each action waits until the window has processed it.
class LimenDriver {
 public:
  /// Returns after the first frame. Unless `environment` sets a D-Bus address, the built-in file dialog is used.
  LimenDriver(const Screen& screen, std::vector<std::string> arguments, std::vector<std::string> environment = {},
              const std::filesystem::path& program = get_program_path());

  Report read_report() const;
  /// Waits for a report with `busy=false` that satisfies `condition`.
  Report wait_for_report(const std::string& description, const std::function<bool(const Report&)>& condition);
  Report wait_for_report(const std::string& key, const std::string& value);
  /// Waits for `control` to appear. `x_fraction` is the position along its width.
  ScreenPoint locate_control(const std::string& control, double x_fraction = 0.5);

  /// The window position of the centre of image pixel (x, y).
  ScreenPoint locate_pixel(int x, int y);
  void move_pointer(ScreenPoint point);
  void click_control(const std::string& control);
  void drag_pointer(ScreenPoint from, ScreenPoint to, int button = 1);
  /// The number of mouse button presses so far.
  int get_click_count() const { return click_count_; }
  /// `keys` is in xdotool's syntax, such as "ctrl+s".
  void press_keys(const std::string& keys);
  /// Replaces the text of the focused box, and presses Enter.
  void enter_text(const std::string& text);
  /// Returns the exit status.
  int quit_program();
  int wait_for_exit() { return process_->wait_for_exit(); }

 private:
  const Screen* screen_;
  TemporaryDirectory directory_;
  std::optional<Process> process_;
  int click_count_ = 0;
};

}  // namespace limen::driver
