#include "tests/window/driver/limen_driver.hpp"

#include <format>
#include <iterator>
#include <sstream>

#include "tests/window/driver/wait.hpp"

namespace limen::driver {

Report::Report(const std::string& text) {
  std::istringstream lines(text);
  for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);)
    values_[key].push_back(value);
}

std::vector<std::string> Report::get_values(const std::string& key) const {
  return has_key(key) ? values_.at(key) : std::vector<std::string>();
}

std::vector<std::string> Report::list_keys(const std::string& prefix) const {
  std::vector<std::string> keys;
  for (const auto& [key, values] : values_) {
    if (key.starts_with(prefix)) keys.push_back(key.substr(prefix.size()));
  }
  return keys;
}

std::vector<double> Report::parse_numbers(const std::string& key) const {
  std::istringstream stream((*this)[key]);
  return {std::istream_iterator<double>(stream), {}};
}

std::filesystem::path get_program_path(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

LimenDriver::LimenDriver(const Screen& screen, std::vector<std::string> arguments, std::vector<std::string> environment,
                         const std::filesystem::path& program)
    : screen_(&screen) {
  const std::string directory = directory_.get_path();
  arguments.insert(arguments.begin(), program);
  environment.insert(environment.begin(),
                     {"LIMEN_WINDOW_REPORT=" + directory + "/report", "TMPDIR=" + directory,
                      "XDG_STATE_HOME=" + directory, "DBUS_SESSION_BUS_ADDRESS=unix:path=" + directory + "/no-bus"});
  process_.emplace(arguments, environment);
  wait_until("the first frame", [&] { return read_report().has_key("frame") || process_->poll_exit_status(); });
}

Report LimenDriver::read_report() const { return Report(read_file(directory_.get_path() / "report")); }

Report LimenDriver::wait_for_report(const std::string& description,
                                    const std::function<bool(const Report&)>& condition) {
  Report last_report = read_report();
  try {
    wait_until(description, [&] {
      if (const auto status = process_->poll_exit_status())
        throw std::runtime_error(std::format("limen exited with status {}", *status));
      last_report = read_report();
      return last_report["busy"] == "false" && condition(last_report);
    });
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        std::format("{}. Its last report:\n{}", error.what(), read_file(directory_.get_path() / "report")));
  }
  return last_report;
}

Report LimenDriver::wait_for_report(const std::string& key, const std::string& value) {
  return wait_for_report(key + "=" + value, [&](const Report& current_report) { return current_report[key] == value; });
}

ScreenPoint LimenDriver::locate_control(const std::string& control, double x_fraction) {
  const std::string key = "at." + control;
  const std::vector<double> box = wait_for_report(control, [&](const Report& current_report) {
                                    return current_report.has_key(key);
                                  }).parse_numbers(key);
  return {int(box[0] + box[2] * x_fraction), int(box[1] + box[3] / 2)};
}

ScreenPoint LimenDriver::locate_pixel(int x, int y) {
  const Report current_report =
      wait_for_report("an image", [](const Report& report) { return report.has_key("camera"); });
  const std::vector<double> box = current_report.parse_numbers("at.viewport");
  const std::vector<double> camera = current_report.parse_numbers("camera");
  return {int(box[0] + (x + 0.5 - camera[0]) * camera[2]), int(box[1] + (y + 0.5 - camera[1]) * camera[2])};
}

void LimenDriver::move_pointer(ScreenPoint point) {
  screen_->move_pointer(point.x, point.y);
  wait_for_report("pointer", std::format("{} {}", point.x, point.y));
}

void LimenDriver::click_control(const std::string& control) {
  const ScreenPoint middle = locate_control(control);
  drag_pointer(middle, middle);
}

void LimenDriver::drag_pointer(ScreenPoint from, ScreenPoint to, int button) {
  move_pointer(from);
  ++click_count_;
  run_xdotool({"mousedown", std::to_string(button)});
  wait_for_report("mouse_down", "true");
  move_pointer({(from.x + to.x) / 2, (from.y + to.y) / 2});
  move_pointer(to);
  run_xdotool({"mouseup", std::to_string(button)});
  wait_for_report("mouse_down", "false");
}

void LimenDriver::press_keys(const std::string& keys) {
  // Without a window manager, keys go to the window under the pointer.
  if (read_report().parse_numbers("pointer").at(0) < 0) move_pointer({2, 2});
  run_xdotool({"key", keys});
}

void LimenDriver::enter_text(const std::string& text) {
  wait_for_report("typing", "true");
  press_keys("ctrl+a");
  run_xdotool({"type", "--delay", "2", "--", text});
  press_keys("Return");
}

int LimenDriver::quit_program() {
  wait_for_report("typing", "false");
  press_keys("ctrl+q");
  return wait_for_exit();
}

}  // namespace limen::driver
