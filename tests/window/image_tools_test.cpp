#include <gmock/gmock.h>

#include "tests/window/editing_actions.hpp"

namespace limen::driver {
namespace {

using ImageTools = WindowTest;

TEST_F(ImageTools, ALineShowsItsProfileAndSetsTheScaleOfAllImagesInFiveActions) {
  LimenDriver limen(screen, {scene::write_image(get_path("a.pgm")), scene::write_image(get_path("b.pgm"))});
  const std::string level = limen.wait_for_report("objects", "6")["threshold"];
  limen.press_keys("l");
  limen.drag_pointer(limen.locate_pixel(10, scene::disc_y), limen.locate_pixel(210, scene::disc_y));
  type_into_control(limen, "line.length", "50 um");
  limen.click_control("pixel-size-to-all");
  const Report calibrated = wait_for_notice(limen, "All 2 images");
  EXPECT_NEAR(calibrated.parse_numbers("pixel_size").at(0), 0.25, 0.002);
  EXPECT_THAT(calibrated["pixel_size"], testing::EndsWith("µm"));

  limen.locate_control("profile.level." + level);
  limen.move_pointer(limen.locate_control("profile"));
  limen.locate_control(std::format("profile.value.{}", scene::get_disc_value(1)));
  save_screenshot("profile");
  type_into_control(limen, "level.value", "2000");
  limen.locate_control("profile.level.2000");
  EXPECT_EQ(select_image(limen, 1)["pixel_size"], calibrated["pixel_size"]);
}

TEST_F(ImageTools, TheContextMenuAndTheCropToolChangeTheGeometry) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  const auto choose_at_pixel = [&](int x, int y, const std::string& item) {
    limen.drag_pointer(limen.locate_pixel(x, y), limen.locate_pixel(x, y), 3);
    limen.click_control("image." + item);
  };
  choose_at_pixel(scene::get_disc_x(2), scene::disc_y, "threshold");
  EXPECT_EQ(wait_for_step(limen, "threshold low=2300")["objects"], "4");
  choose_at_pixel(5, 5, "Flip horizontally");
  wait_for_step(limen, "flip direction=horizontal");
  limen.press_keys("x");
  limen.drag_pointer(limen.locate_pixel(10, 20), limen.locate_pixel(148, 120));
  const Report cropped = wait_for_step(limen, "crop");
  EXPECT_EQ(cropped["objects"], "2");
  limen.press_keys("ctrl+r");
  const std::vector<double> size = cropped.parse_numbers("image_size");
  EXPECT_THAT(wait_for_step(limen, "rotate angle=90").parse_numbers("image_size"),
              testing::ElementsAre(size[1], size[0]));
  limen.click_control("flip.title");
  limen.locate_control("banner.Show the result");
  for (int i = 0; i < 3; ++i) limen.press_keys("ctrl+z");
  limen.wait_for_report("image_size", "421 203");
}

TEST_F(ImageTools, TabAndThePaletteReachTheControlsWithoutTheMouse) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  limen.wait_for_report("objects", "6");
  const auto move_focus = [&](const std::string& keys, const std::string& control) {
    limen.press_keys(keys);
    limen.wait_for_report("focus", control);
  };
  move_focus("Tab", "level.value");
  limen.wait_for_report("typing", "true");
  run_xdotool({"type", "2700"});
  move_focus("Tab", "level.slider");
  limen.wait_for_report("threshold", "2700");
  limen.press_keys("Right");
  limen.wait_for_report("threshold", "2701");
  move_focus("Tab", "threshold.method");
  limen.press_keys("space");
  limen.locate_control("threshold.method.Manual");
  move_focus("Down", "threshold.method.Manual");
  limen.press_keys("Down");
  limen.press_keys("Return");
  wait_for_step(limen, "auto method=");

  for (const auto& [query, step] :
       {std::pair{"rolling ball", "subtract-background"}, {"flip vert", "flip direction=vertical"}}) {
    limen.wait_for_report("typing", "false");
    limen.press_keys("ctrl+k");
    limen.enter_text(query);
    wait_for_step(limen, step);
  }
  EXPECT_EQ(limen.get_click_count(), 0);
}

TEST_F(ImageTools, DisplaySettingsChangeThePictureButNotTheResult) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=2500"});
  const std::string pixel_count = limen.wait_for_report("objects", "3")["foreground"];
  const int dim_x = scene::get_disc_x(0);
  const auto drag_setting = [&](const std::string& name, double position) {
    limen.drag_pointer(limen.locate_control("display." + name), limen.locate_control("display." + name, position));
  };
  wait_for_gray(limen, dim_x, scene::disc_y, 105);
  limen.click_control("display");
  drag_setting("Brightness", 1);
  wait_for_gray(limen, dim_x, scene::disc_y, 105 + 127.5);
  limen.click_control("display.Brightness.reset");
  drag_setting("Contrast", 1);
  wait_for_gray(limen, dim_x, scene::disc_y, 0);
  drag_setting("Opacity", 1);
  type_into_control(limen, "display.colour", "#12c456");
  wait_for_colour(limen, scene::get_disc_x(3), scene::disc_y,
                  [](Colour colour) { return colour == Colour{0x12, 0xC4, 0x56}; });
  limen.drag_pointer(limen.locate_control("display.picker.hue"), limen.locate_control("display.picker.hue", 0));
  wait_for_colour(limen, scene::get_disc_x(3), scene::disc_y,
                  [](Colour colour) { return colour == Colour{0xC4, 0x12, 0x12}; });
  limen.click_control("display.Object numbers");
  limen.press_keys("Escape");
  EXPECT_NEAR(limen.locate_control("number.2").x, limen.locate_pixel(scene::get_disc_x(4), scene::disc_y).x, 4);

  limen.move_pointer(limen.locate_pixel(dim_x, scene::disc_y));
  run_xdotool({"click", "--repeat", "18", "--delay", "1", "4"});
  limen.locate_control("pixel-grid");
  limen.locate_control("pixel-value.1500");
  save_screenshot("pixels");
  EXPECT_EQ(limen.read_report()["foreground"], pixel_count);
}

TEST_F(ImageTools, ThePerformanceTabShowsStepsLatencyAndBothBackEnds) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "gaussian", "--step", "auto"});
  EXPECT_FALSE(limen.wait_for_report("objects", "6").has_key("at.tab.performance"));
  limen.click_control("performance");
  limen.drag_pointer(limen.locate_control("level.slider", 0.6), limen.locate_control("level.slider", 0.7));
  limen.locate_control("performance.Gaussian blur.1.cached");
  limen.locate_control("performance.Automatic threshold.1.ran");
  EXPECT_GT(std::stod(wait_for_control(limen, "performance.Gaussian blur.0.")), 0);
  EXPECT_GE(std::stoi(wait_for_control(limen, "performance.latencies.")), 2);
  const Report report = limen.wait_for_report("studying", "false");
  EXPECT_THAT(wait_for_control(limen, "performance.Peak bandwidth."), testing::EndsWith("B/s"));
  EXPECT_EQ(wait_for_control(limen, "performance.Display path."), report["display_path"]);
  const bool is_on_cpu = report["display_path"] == "cpu";
  EXPECT_EQ(wait_for_control(limen, "performance.Copied to the host.") == "0 B", is_on_cpu);
  limen.click_control("performance.compare");
  EXPECT_THAT(wait_for_control(limen, "performance.comparison.GPU "),
              testing::MatchesRegex(is_on_cpu ? "did not run, CPU .* ms" : ".* ms, CPU .* ms .*, same masks"));
  save_screenshot("performance");
}

}  // namespace
}  // namespace limen::driver
