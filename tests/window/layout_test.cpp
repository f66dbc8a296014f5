#include <gmock/gmock.h>

#include "tests/window/job_scenes.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

using WindowLayout = WindowTest;

bool are_overlapping(const std::vector<double>& a, const std::vector<double>& b) {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

TEST_F(WindowLayout, PanelsResizeCardsCollapseAndNothingCoversItsSubject) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  const std::vector<double> viewport = limen.wait_for_report("objects", "6").parse_numbers("at.viewport");
  for (const std::string control : {"level.slider", "view.Mask", "histogram.log", "tool.line", "fit"}) {
    limen.move_pointer(limen.locate_control(control));
    const Report report =
        limen.wait_for_report("a tooltip", [](const Report& current) { return current.has_key("tooltip"); });
    EXPECT_FALSE(are_overlapping(report.parse_numbers("at.tooltip"), report.parse_numbers("at." + control))) << control;
    EXPECT_LT(report["tooltip"].size(), 60U);
  }

  screen.drop_files(std::array{get_path("a"), get_path("b"), get_path("c"), get_path("d")});
  limen.locate_control("notice.dismiss-all");
  EXPECT_GT(limen.read_report().parse_numbers("at.notices").at(1), viewport[1] + 0.6 * viewport[3]);
  limen.click_control("notice.dismiss-all");

  for (const auto& [edge, dx, dy] : {std::tuple{"left.edge", 40, 0}, {"right.edge", -60, 0}, {"dock.edge", 0, -50}}) {
    const ScreenPoint start = limen.locate_control(edge);
    limen.drag_pointer(start, {start.x + dx, start.y + dy});
  }
  const std::vector<double> resized = limen.read_report().parse_numbers("at.viewport");
  EXPECT_NEAR(resized[2], viewport[2] - 100, 2);
  EXPECT_NEAR(resized[3], viewport[3] - 50, 2);

  limen.click_control("auto.collapse");
  limen.wait_for_report("a collapsed card", [](const Report& report) { return !report.has_key("at.level.slider"); });
  limen.click_control("auto.collapse");
  limen.locate_control("level.slider");
}

TEST(HighDpiLayout, NothingOverprintsOrIsClippedOnASmallScreen) {
  if (std::getenv("LIMEN_USE_DISPLAY")) GTEST_SKIP() << "It needs a display of its own.";
  const Screen screen({1600, 1000}, 192);
  const TemporaryDirectory directory;
  const auto image = scene::write_pnm(directory.get_path() / "dots.ppm", {120, 80}, 3, 255, 4, [](int x, int y, int) {
    return scene::compute_grid_distance(x, y, 40) < 9 ? 200 : 20;
  });
  const std::vector<std::string> state{"XDG_STATE_HOME=" + directory.get_path().string()};
  const auto expect_clean_layout = [](LimenDriver& limen) {
    const Report report = limen.wait_for_report("studying", "false");
    EXPECT_THAT(report.get_values("elided"), testing::IsEmpty());
    std::vector<std::string> controls = report.list_keys("at.");
    std::erase_if(controls, [](const std::string& id) {
      return !testing::Value(
          id,
          testing::MatchesRegex(
              "(tab|view|banner|tool|histogram|line)\\..*|table.limit|save-table|gallery|redo|performance.compare"));
    });
    for (const std::string& id : controls) {
      for (const std::string& other : controls) {
        EXPECT_TRUE(id == other ||
                    !are_overlapping(report.parse_numbers("at." + id), report.parse_numbers("at." + other)))
            << id << " and " << other;
      }
    }
  };
  {
    LimenDriver limen(screen, {image}, state);
    EXPECT_EQ(limen.wait_for_report("objects", "6")["ui_scale"], "1.6");
    type_into_control(limen, "level.value", "100");
    limen.press_keys("l");
    limen.drag_pointer(limen.locate_pixel(5, 20), limen.locate_pixel(100, 20));
    limen.press_keys("g");
    for (const std::string tab : {"histogram", "objects", "colour", "teach", "profile", "performance"}) {
      SCOPED_TRACE(tab);
      limen.click_control("tab." + tab);
      expect_clean_layout(limen);
    }
  }
  LimenDriver limen(screen, {image}, state);
  limen.locate_control("banner.Restore");
  expect_clean_layout(limen);
}

}  // namespace
}  // namespace limen::driver
