#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

class ObjectTools : public WindowTest {};

TEST_F(ObjectTools, AClassIsDrawnOnTheScatterPlotAndShownOnTheImage) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=1000"});
  limen.wait_for_report("objects", "6");
  limen.click_control("threshold.collapse");
  limen.press_keys("o");
  limen.click_control("table.class");
  wait_for_control(limen, "numbers.6 of 6 objects");
  limen.click_control("classes.x");
  limen.click_control("classes.x.mean");
  wait_for_step(limen, "column=mean ");
  limen.drag_pointer(limen.locate_control("classes.plot", 0.7), limen.locate_control("classes.plot", 0.999));
  wait_for_control(limen, "numbers.2 of 6 objects (33.3%)");
  EXPECT_EQ(limen.wait_for_report("objects", "6").get_values("step").size(), 2U);
  wait_for_colour(limen, scene::get_disc_x(4), scene::disc_y, [](Colour colour) { return colour[2] > colour[1] + 20; });
  wait_for_colour(limen, scene::get_disc_x(3), scene::disc_y, [](Colour colour) { return colour[1] > colour[2] + 20; });
  save_screenshot("class");
}

TEST_F(ObjectTools, CorrectionsAreDrawnAndUndoneAndRegionsAreCounted) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=1000"});
  limen.wait_for_report("objects", "6");
  const auto drag_between = [&](int from_x, int from_y, int to_x, int to_y) {
    limen.drag_pointer(limen.locate_pixel(from_x, from_y), limen.locate_pixel(to_x, to_y));
  };
  limen.press_keys("d");
  limen.locate_control("correct.Cut");
  drag_between(scene::get_disc_x(0), 35, scene::get_disc_x(0), 105);
  limen.wait_for_report("objects", "7");
  limen.click_control("correct.Merge");
  drag_between(scene::get_disc_x(1), scene::disc_y, scene::get_disc_x(3), scene::disc_y);
  limen.wait_for_report("objects", "5");
  limen.click_control("correct.Paint");
  drag_between(50, 160, 90, 160);
  limen.wait_for_report("objects", "6");
  save_screenshot("corrected");
  limen.press_keys("ctrl+z");
  limen.wait_for_report("objects", "5");

  limen.press_keys("r");
  drag_between(5, 30, 78, 110);
  limen.wait_for_report("objects", "2");
  limen.press_keys("r");
  drag_between(340, 30, 400, 110);
  wait_for_step(limen, "name=\"Region 2\"");
  wait_for_control(limen, "numbers.2 objects");
  wait_for_control(limen, "numbers.1 object,");
}

}  // namespace
}  // namespace limen::driver
