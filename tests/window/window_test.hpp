#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <format>

#include "tests/window/driver/limen_driver.hpp"
#include "tests/window/driver/wait.hpp"
#include "tests/window/scene.hpp"

namespace limen::driver {

class WindowTest : public testing::Test {
 protected:
  std::filesystem::path get_path(const std::string& name) const { return directory.get_path() / name; }

  /// Saves a screenshot to the directory in LIMEN_SCREENSHOTS, if that variable is set.
  void save_screenshot(std::string_view suffix) const {
    const char* output_directory = std::getenv("LIMEN_SCREENSHOTS");
    if (!output_directory) return;
    std::string name = std::format("{}-{}.ppm", testing::UnitTest::GetInstance()->current_test_info()->name(), suffix);
    std::ranges::replace(name, '/', '-');
    std::filesystem::create_directories(output_directory);
    screen.capture_screenshot().write_ppm(std::filesystem::path(output_directory) / name);
  }

  /// Waits until the screen's colour at the centre of image pixel (x, y) satisfies `condition`.
  void wait_for_colour(LimenDriver& limen, int x, int y, const std::function<bool(Colour)>& condition) const {
    const ScreenPoint point = limen.locate_pixel(x, y);
    wait_until(std::format("the colour of pixel {}, {}", x, y),
               [&] { return condition(screen.capture_screenshot().get_pixel(point.x, point.y)); });
  }
  void wait_for_gray(LimenDriver& limen, int x, int y, double level) const {
    wait_for_colour(limen, x, y, [&](Colour colour) {
      return std::ranges::all_of(colour, [&](int value) { return std::abs(value - level) <= 2; });
    });
  }

  Screen screen;
  TemporaryDirectory directory;
};

inline Report wait_for_step(LimenDriver& limen, const std::string& substring) {
  return limen.wait_for_report("a step with " + substring, [&](const Report& report) {
    return std::ranges::any_of(report.get_values("step"),
                               [&](const std::string& step) { return step.contains(substring); });
  });
}

/// Returns the rest of the id of the first control that starts with `prefix`.
inline std::string wait_for_control(LimenDriver& limen, const std::string& prefix) {
  const auto has_control = [&](const Report& report) { return !report.list_keys("at." + prefix).empty(); };
  return limen.wait_for_report(prefix, has_control).list_keys("at." + prefix).front();
}

inline void type_into_control(LimenDriver& limen, const std::string& control, const std::string& text) {
  limen.click_control(control);
  limen.enter_text(text);
  limen.wait_for_report("typing", "false");
}

inline Report wait_for_notice(LimenDriver& limen, const std::string& substring) {
  return limen.wait_for_report("a notice with " + substring, [&](const Report& report) {
    return std::ranges::any_of(report.get_values("notice"),
                               [&](const std::string& text) { return text.contains(substring); });
  });
}

}  // namespace limen::driver
