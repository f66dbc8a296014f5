// The main workflow, end to end, once on each display path.

#include <cmath>

#include "gpu/dispatch/backends.hpp"
#include "tests/window/driver/wait.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

struct DisplayPathCase {
  std::string test_name;
  std::string expected_path;
  std::string backend;
  std::string interop;
};

void PrintTo(const DisplayPathCase& path, std::ostream* out) { *out << path.test_name; }

/// Calls `is_expected(colour, value)` for each screen pixel that shows the scene, and counts the failures. Returns -1
/// if fewer than 10,000 pixels were checked.
int count_screen_mismatches(const Screenshot& screenshot, const Report& report,
                            const std::function<bool(Colour, int)>& is_expected) {
  const std::vector<double> box = report.parse_numbers("at.viewport");
  const std::vector<double> camera = report.parse_numbers("camera");
  // The image pixel under a sample's centre; -1 if the centre is on a pixel border and so is ambiguous.
  const auto find_pixel = [&](int sample, double corner) {
    const double position = corner + (sample + 0.5) / camera[2];
    return std::abs(position - std::round(position)) < 0.01 ? -1 : int(std::floor(position));
  };
  int checked_count = 0;
  int mismatch_count = 0;
  for (int row = 0; row < box[3]; ++row) {
    for (int column = 0; column < box[2]; ++column) {
      const int x = find_pixel(column, camera[0]);
      const int y = find_pixel(row, camera[1]);
      if (!scene::size.contains_point(x, y)) continue;
      ++checked_count;
      mismatch_count +=
          !is_expected(screenshot.get_pixel(int(box[0]) + column, int(box[1]) + row), scene::get_pixel_value(x, y));
    }
  }
  return checked_count < 10'000 ? -1 : mismatch_count;
}

bool is_gray(Colour colour) { return colour[0] == colour[1] && colour[1] == colour[2]; }
bool is_amber(Colour colour) { return colour[0] > colour[1] && colour[1] > colour[2] + 40; }

class DisplayPaths : public WindowTest, public testing::WithParamInterface<DisplayPathCase> {
 protected:
  /// Polls, since the screen may show a frame shortly after the window has reported it.
  void expect_on_screen(LimenDriver& limen, const std::string& description,
                        const std::function<bool(Colour, int)>& is_expected) {
    limen.move_pointer({2, 2});  // A position without a tooltip.
    int mismatch_count = 0;
    EXPECT_NO_THROW(wait_until(description,
                               [&] {
                                 mismatch_count = count_screen_mismatches(screen.capture_screenshot(),
                                                                          limen.read_report(), is_expected);
                                 return mismatch_count == 0;
                               }))
        << description << ": " << mismatch_count << " pixels differ from the expected colour";
    save_screenshot(description);
  }

  void expect_overlay(LimenDriver& limen, const std::string& description, double level) {
    expect_on_screen(limen, description,
                     [&](Colour colour, int value) { return value > level ? is_amber(colour) : is_gray(colour); });
  }
};

TEST_P(DisplayPaths, OpensDragsDisplaysAndSaves) {
  const DisplayPathCase& test_case = GetParam();
  if (test_case.backend == "cuda" && !get_cuda_status().backend) GTEST_SKIP() << get_cuda_status().detail;
  LimenDriver limen(screen, {"--backend", test_case.backend}, {"LIMEN_INTEROP=" + test_case.interop});
  limen.locate_control("sample.Cell");
  save_screenshot("empty");

  screen.drop_files(std::array{scene::write_image(get_path("six discs.pgm"))});
  const Report opened = limen.wait_for_report("shown", "six discs.pgm");
  if (test_case.expected_path == "interop" && opened["display_path"] == "host-copy" &&
      !std::getenv("LIMEN_USE_DISPLAY")) {
    GTEST_SKIP() << "This Xvfb does not draw on the GPU: " << opened["interop_refusal"];
  }
  ASSERT_EQ(opened["display_path"], test_case.expected_path) << opened["interop_refusal"];
  EXPECT_EQ(screen.get_title(), "six discs.pgm - Limen");
  EXPECT_EQ(opened["objects"], "6");
  limen.press_keys("Escape");
  limen.click_control("display");
  limen.click_control("display.Scale bar");
  limen.click_control("display");
  expect_overlay(limen, "otsu", opened.parse_numbers("threshold").at(0));

  limen.drag_pointer(limen.locate_control("level.slider"), limen.locate_control("level.slider", 0.7));
  const Report dragged = limen.read_report();
  const double level = dragged.parse_numbers("threshold").at(0);
  EXPECT_EQ(scene::count_discs_above(level), 3) << level;
  EXPECT_EQ(dragged["objects"], "3");
  expect_overlay(limen, "dragged", level);

  limen.click_control("view.Original");
  expect_on_screen(limen, "original", [](Colour colour, int value) {
    const double stretched =
        255.0 * (value - scene::get_pixel_value(0, 0)) / (scene::get_disc_value(5) - scene::get_pixel_value(0, 0));
    return is_gray(colour) && std::abs(colour[0] - stretched) <= 1;
  });

  // Labels are the one integer texture, and the gallery has a texture for each method.
  limen.click_control("gallery");
  limen.wait_for_report("studying", "false");
  limen.click_control("gallery.close");
  limen.click_control("view.Labels");
  expect_on_screen(limen, "labels", [&](Colour colour, int value) {
    if (value == scene::get_disc_value(3)) return colour[2] > colour[0] + 40;
    if (value == scene::get_disc_value(4)) return colour[1] > colour[0] + 40;
    return is_gray(colour) == (value <= level);
  });

  const auto is_mask = [&](Colour colour, int value) {
    return is_gray(colour) && colour[0] == (value > level ? 255 : 0);
  };
  limen.click_control("view.Mask");
  expect_on_screen(limen, "mask", is_mask);
  limen.click_control("actual-size");
  limen.drag_pointer(limen.locate_control("viewport"), limen.locate_control("viewport", 0.4));
  EXPECT_EQ(limen.read_report().parse_numbers("camera").at(2), 1);
  expect_on_screen(limen, "panned", is_mask);

  limen.click_control("save");
  limen.click_control("save.Mask…");
  limen.enter_text(get_path("mask.png"));
  const Report saved = wait_for_notice(limen, "Saved");
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("mask.png"), level), 0);
  EXPECT_EQ(saved["display_path"], test_case.expected_path);
  EXPECT_EQ(limen.quit_program(), 0);
}

INSTANTIATE_TEST_SUITE_P(Window, DisplayPaths,
                         testing::Values(DisplayPathCase{"cpu", "cpu", "cpu", "1"},
                                         DisplayPathCase{"interop", "interop", "cuda", "1"},
                                         DisplayPathCase{"host_copy", "host-copy", "cuda", "0"}),
                         [](const auto& path) { return path.param.test_name; });

}  // namespace
}  // namespace limen::driver
