#include <gmock/gmock.h>

#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

using ThresholdControl = WindowTest;

TEST_F(ThresholdControl, IsDraggedSteppedAndTypedInTheImagesUnits) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  // The cards show a new preview one frame after the image does.
  wait_for_control(limen, "auto.foreground.resolved.");
  const Report initial = limen.wait_for_report("objects", "6");
  const int method_level = std::stoi(initial["threshold"]);
  EXPECT_TRUE(initial.has_key(std::format("at.handle.{}", method_level)));
  EXPECT_TRUE(initial.has_key("at.auto.foreground.resolved.bright"));
  EXPECT_FALSE(initial.has_key("at.auto.offset.value") || initial.has_key("at.axis.left.0"));
  const auto wait_for_level = [&](int level) { return limen.wait_for_report("threshold", std::to_string(level)); };

  limen.move_pointer(limen.locate_control("level.slider"));
  run_xdotool({"click", "4"});
  wait_for_level(method_level + 1);
  const ScreenPoint end = limen.locate_control("level.slider", 1);
  limen.drag_pointer(limen.locate_control("level.slider"), {end.x + 15, end.y});
  const int brightest = scene::get_disc_value(5);
  EXPECT_THAT(wait_for_level(brightest)["step"],
              testing::HasSubstr(std::format("otsu offset={}", brightest - method_level)));
  limen.press_keys("Left");
  wait_for_level(brightest - 1);
  limen.press_keys("shift+Left");
  wait_for_level(brightest - 11);

  limen.click_control("auto.method");
  limen.click_control("auto.method.li");
  wait_for_step(limen, "method=li offset=0 ");
  limen.press_keys("ctrl+z");
  wait_for_level(brightest - 11);

  type_into_control(limen, "level.value", "2700");
  EXPECT_EQ(wait_for_step(limen, "threshold low=2700")["objects"], "3");
  EXPECT_EQ(limen.locate_control("level.slider.mark").x, int(initial.parse_numbers("at.level.slider.mark").at(0) + 1));
  limen.click_control("level.value");
  limen.wait_for_report("typing", "true");
  limen.press_keys("Up");
  wait_for_level(2701);
  limen.press_keys("Return");
  limen.click_control("threshold.foreground.dark");
  wait_for_step(limen, "low=none high=2700");

  limen.click_control("threshold.method");
  limen.click_control("threshold.method.otsu");
  const std::string pixel_count = wait_for_step(limen, "otsu offset=0 foreground=dark")["foreground"];
  limen.click_control("auto.method");
  limen.click_control("auto.method.Manual");
  EXPECT_EQ(wait_for_step(limen, std::format("high={}", method_level))["foreground"], pixel_count);
}

TEST_F(ThresholdControl, EachOutputIsShownAsItIsSaved) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=2500"});
  limen.wait_for_report("objects", "3");
  const auto stretch_value = [](int value, int black = 100) { return 255.0 * (value - black) / (3500 - black); };
  struct Output {
    std::string view;
    /// Of the second disc, which is not selected, and of the fifth: on the screen, and in the file.
    std::array<double, 2> shown;
    std::array<float, 2> saved;
  };
  for (const auto& [view, shown, saved] : {Output{"Page", {0, 255}, {0, 1}},
                                           {"Inverted", {255, 0}, {255, 0}},
                                           {"Truncate", {stretch_value(1900), stretch_value(2500)}, {1900, 2500}},
                                           {"To zero", {0, stretch_value(3100, 0)}, {0, 3100}},
                                           {"Cut-out", {NAN, stretch_value(3100)}, {0, 3100}}}) {
    SCOPED_TRACE(view);
    limen.click_control("view.more");
    limen.click_control("view." + view);
    if (!std::isnan(shown[0])) wait_for_gray(limen, scene::get_disc_x(1), scene::disc_y, shown[0]);
    wait_for_gray(limen, scene::get_disc_x(4), scene::disc_y, shown[1]);
    save_screenshot(view);
    limen.drag_pointer(limen.locate_pixel(5, 5), limen.locate_pixel(5, 5), 3);
    limen.click_control("image.save");
    limen.enter_text(get_path(view + ".png"));
    wait_for_notice(limen, view + ".png");
    limen.press_keys("Escape");
    const MultiChannelImage file = ImageFile(get_path(view + ".png")).decode_plane(0);
    const auto read_disc = [&](int disc) {
      return file.channels[0].fetch_pixel(scene::get_disc_x(disc), scene::disc_y);
    };
    EXPECT_EQ(read_disc(1), saved[0]);
    EXPECT_EQ(view == "Page" ? std::min(read_disc(4), 1.F) : read_disc(4), saved[1]);
    EXPECT_EQ(bool(file.valid), view == "Cut-out");
  }
}

TEST_F(ThresholdControl, ALocalMethodShowsItsSurfaceAndItsAutomaticValues) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "mid-gray radius=30"});
  const double offset = std::stod(wait_for_control(limen, "mid-gray.offset.resolved."));
  limen.press_keys("9");
  // The window at the first disc's centre holds the disc, and the background from row 40 on.
  const double level = (scene::get_disc_value(0) + scene::get_pixel_value(0, 40)) / 2.0 + offset;
  wait_for_gray(limen, scene::get_disc_x(0), scene::disc_y, 255 * (level - 100) / 3400);
  limen.press_keys("l");
  limen.drag_pointer(limen.locate_pixel(10, scene::disc_y), limen.locate_pixel(400, scene::disc_y));
  limen.locate_control("profile.surface");
  save_screenshot("surface");
}

}  // namespace
}  // namespace limen::driver
