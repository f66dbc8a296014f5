// The threshold tuning tools, undo and crash recovery, in the real window.

#include <algorithm>
#include <chrono>
#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/core/measure.hpp"
#include "tests/window/driver/wait.hpp"
#include "tests/window/job_scenes.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

using TuningTools = WindowTest;

bool has_step(const Report& report, std::string_view prefix) {
  return std::ranges::any_of(report.get_values("step"),
                             [&](const std::string& step) { return step.starts_with(prefix); });
}

TEST_F(TuningTools, DragIsOneUndoEntryAndIsRestoredAfterACrash) {
  const std::vector<std::string> state{"XDG_STATE_HOME=" + get_path("state").string()};
  std::string dragged;
  {
    LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))}, state);
    const std::string before = limen.wait_for_report("objects", "6")["step"];
    limen.drag_pointer(limen.locate_control("level.slider"), limen.locate_control("level.slider", 0.7));
    dragged = limen.wait_for_report("objects", "3")["step"];
    limen.press_keys("ctrl+z");
    limen.wait_for_report("step", before);
    limen.click_control("redo");
    limen.wait_for_report("step", dragged);
    limen.wait_for_report("studying", "false");
  }  // A signal terminates the program before it can save on exit.
  LimenDriver limen(screen, {}, state);
  limen.click_control("banner.Restore");
  EXPECT_EQ(limen.wait_for_report("shown", "discs.pgm")["step"], dragged);
  limen.locate_control("image.0.thumbnail");
  limen.click_control("file");
  EXPECT_TRUE(limen.read_report().has_key("at.file.discs.pgm")) << "among the recent files";
}

TEST_F(TuningTools, SweepAndGallerySetTheThresholdAndRedrawingStops) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=3400"});
  limen.wait_for_report("objects", "1");
  limen.click_control("histogram.curve");
  limen.wait_for_report("studying", "false");
  limen.locate_control("axis.left.2");
  limen.locate_control("axis.right.0%");
  limen.click_control("steady.count.0");
  const double level = limen.wait_for_report("objects", "6").parse_numbers("threshold").at(0);
  EXPECT_NEAR(level, (scene::get_pixel_value(0, scene::size.height - 1) + scene::get_disc_value(0)) / 2.0, 60);

  limen.click_control("gallery");
  limen.click_control("method.Triangle");
  limen.wait_for_report("the method",
                        [](const Report& current_report) { return has_step(current_report, "auto method=triangle"); });
  limen.wait_for_report("studying", "false");
  save_screenshot("gallery");
  limen.click_control("gallery.close");
  limen.move_pointer({2, 2});
  limen.wait_for_report("studying", "false");
  wait_until("the window to stop drawing", [&] {
    const std::string frame = limen.read_report()["frame"];
    std::this_thread::sleep_for(std::chrono::milliseconds(700));
    return limen.read_report()["frame"] == frame;
  });
}

TEST_F(TuningTools, TableAndImageSelectionsAreSynchronized) {
  LimenDriver limen(screen, {scene::Nuclei::write_image(get_path("nuclei.pgm"))});
  limen.drag_pointer(limen.locate_pixel(325, 225), limen.locate_pixel(325, 225));
  const std::string object = limen.wait_for_report(
      "a selection", [](const Report& current_report) { return current_report.has_key("selected"); })["selected"];
  EXPECT_GT(std::stoi(object), scene::Nuclei::count - 7) << "in the last row";
  limen.locate_control("table.object." + object);

  limen.click_control("table.column.0");
  limen.click_control("table.object.34");
  limen.wait_for_report("selected", "34");
  EXPECT_LT(limen.locate_control("table.object.35").y, limen.locate_control("table.object.34").y)
      << "sorted in descending order";
}

TEST_F(TuningTools, DraggingALimitRejectsObjectsAndUpdatesPixelProvenance) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=1000"});
  // Both cards then fit, so the panel does not scroll under the pointer.
  limen.click_control("threshold.collapse");
  limen.click_control("tab.objects");
  limen.click_control(std::format("table.column.{}", int(Measure::mean) + 1));
  limen.wait_for_report("studying", "false");
  limen.click_control("table.limit");
  limen.drag_pointer(limen.locate_control("keep.limits", 0.1), limen.locate_control("keep.limits", 0.5));
  limen.wait_for_report("objects", "3");
  const ScreenPoint rejected_point = limen.locate_pixel(scene::get_disc_x(0), scene::disc_y);
  limen.move_pointer(rejected_point);
  limen.wait_for_report("pixel", "Dropped by Keep objects");
  limen.move_pointer(limen.locate_pixel(scene::get_disc_x(5), scene::disc_y));
  limen.wait_for_report("pixel", "Selected by Manual threshold");

  const auto get_red_minus_blue = [&] {
    const Colour colour = screen.capture_screenshot().get_pixel(rejected_point.x, rejected_point.y);
    return colour[0] - colour[2];
  };
  wait_until("the blue tint of a rejected object", [&] { return get_red_minus_blue() < -8; });
  limen.click_control("threshold.title");
  wait_until("the object as it was before the limit", [&] { return get_red_minus_blue() > 40; });
  EXPECT_EQ(limen.read_report()["objects"], "3") << "inspecting a step must not change the result";
}

TEST_F(TuningTools, RegionsAreDrawnAndEdited) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=1000"});
  limen.click_control("tool.rectangle");
  limen.drag_pointer(limen.locate_pixel(10, 30), limen.locate_pixel(143, 110));
  limen.wait_for_report("objects", "2");
  limen.drag_pointer(limen.locate_pixel(143, 70), limen.locate_pixel(208, 70));
  limen.wait_for_report("objects", "3");

  limen.click_control("tool.polygon");
  for (const auto& [x, y] : {std::pair{340, 35}, {410, 35}, {375, 150}, {340, 35}})
    limen.drag_pointer(limen.locate_pixel(x, y), limen.locate_pixel(x, y));
  EXPECT_TRUE(has_step(limen.wait_for_report("objects", "4"), "polygon"));
}

TEST_F(TuningTools, ABoxOnTheColourPlotSelectsItsHues) {
  LimenDriver limen(screen, {scene::DiskScene::write_image(get_path("balls.ppm"))});
  limen.click_control("tab.colour");
  const std::vector<double> plot = limen.wait_for_report("studying", "false").parse_numbers("at.colour.plot");
  // The plot starts at hue 135.
  const auto locate_colour = [&](int hue, double saturation) {
    return ScreenPoint{int(plot[0] + plot[2] * ((hue + 45) % 180) / 180), int(plot[1] + plot[3] * (1 - saturation))};
  };
  const auto expect_only_ball_selected = [&](int ball) {
    limen.wait_for_report("objects", "1");
    limen.move_pointer(limen.locate_pixel(50 + 100 * ball, 50));
    limen.wait_for_report("pixel", "Selected by HSV range");
  };
  limen.drag_pointer(locate_colour(170, 0.5), locate_colour(10, 0.99));
  expect_only_ball_selected(0);
  limen.drag_pointer(locate_colour(0, 0.7), locate_colour(60, 0.7));
  expect_only_ball_selected(1);
  limen.drag_pointer(limen.locate_control("colour.range", 1), locate_colour(130, 0.7));
  limen.wait_for_report("objects", "2");
}

TEST_F(TuningTools, TheHistogramZoomsAndASplitShowsTheOriginal) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "auto"});
  limen.move_pointer(limen.locate_control("histogram", 0.5));
  run_xdotool({"click", "--repeat", "6", "--delay", "1", "4"});
  limen.locate_control("histogram.unzoom");
  limen.drag_pointer(limen.locate_control("histogram", 0.5), limen.locate_control("histogram", 0.1));
  const double level = limen.read_report().parse_numbers("threshold").at(0);
  EXPECT_GT(level, 700) << "without the zoom this would be near 430";
  EXPECT_LT(level, 1800);

  limen.click_control("split");
  const ScreenPoint left = limen.locate_pixel(scene::get_disc_x(2), scene::disc_y);
  const ScreenPoint right = limen.locate_pixel(scene::get_disc_x(3), scene::disc_y);
  wait_until("gray beside amber", [&] {
    const Screenshot screenshot = screen.capture_screenshot();
    return screenshot.get_pixel(left.x, left.y)[0] == screenshot.get_pixel(left.x, left.y)[2] &&
           screenshot.get_pixel(right.x, right.y)[0] > screenshot.get_pixel(right.x, right.y)[2];
  });
}

TEST_F(TuningTools, StrokesOrGroundTruthProposeStepsThatApplyOnRequest) {
  const auto ground_truth_path = scene::write_pnm(get_path("truth.pgm"), scene::size, 1, 255, 0, [](int x, int y, int) {
    return scene::get_pixel_value(x, y) > 3300 ? 255 : 0;
  });
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  const auto paint_stroke = [&](const std::string& tool, int disc) {
    limen.click_control(tool);
    limen.drag_pointer(limen.locate_pixel(scene::get_disc_x(disc) - 8, scene::disc_y),
                       limen.locate_pixel(scene::get_disc_x(disc) + 8, scene::disc_y));
  };
  paint_stroke("tool.this", 3);
  paint_stroke("tool.not-this", 2);
  EXPECT_EQ(limen.wait_for_report("proposed_objects", "3")["objects"], "6")
      << "fitting must not change the steps before Apply";
  save_screenshot("proposal");
  limen.click_control("teach.discard");
  limen.click_control("teach.fit");
  EXPECT_EQ(limen.wait_for_report("proposed_objects", "3")["objects"], "6");
  limen.click_control("teach.apply");
  EXPECT_NEAR(limen.wait_for_report("objects", "3").parse_numbers("threshold").at(0), 2500, 1);

  limen.click_control("teach.clear");
  limen.click_control("teach.truth");
  limen.enter_text(ground_truth_path);
  limen.locate_control("teach.errors");
  save_screenshot("errors");
  limen.click_control("teach.fit");
  EXPECT_EQ(limen.wait_for_report("proposed_objects", "1")["objects"], "3");
  limen.click_control("teach.apply");
  EXPECT_TRUE(limen.wait_for_report("objects", "1").has_key("lesson"));
  save_screenshot("applied");
  limen.click_control("undo");
  limen.wait_for_report("objects", "3");
}

}  // namespace
}  // namespace limen::driver
