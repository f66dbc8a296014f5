// Secondary workflows, which do not depend on the display path.

#include <format>

#include "app/export/export.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/dispatch/backends.hpp"
#include "gpu/eval/evaluator.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/driver/wait.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Window = WindowTest;

Names get_step_ids(const Report& report) {
  Names ids = report.get_values("step");
  for (std::string& id : ids) id = id.substr(0, id.find(' '));
  return ids;
}

void add_step(LimenDriver& limen, const std::string& query, const Names& expected_ids) {
  limen.click_control("add-step");
  limen.enter_text(query);
  limen.wait_for_report("the step " + query,
                        [&](const Report& report) { return get_step_ids(report) == expected_ids; });
}

TEST_F(Window, OpensDirectoryWithSpecialFileNamesAndReportsFailures) {
  fs::create_directory(get_path("set"));
  for (const char* name : {"10 細胞.pgm", "2 %s%n ##id.pgm", "3 \xFF.pgm", ".hidden.pgm"})
    scene::write_image(get_path("set") / name);
  fs::resize_file(scene::write_image(get_path("cut.pgm")), 1000);
  LimenDriver limen(screen, {});

  screen.drop_files(std::array{get_path("set"), get_path("cut.pgm"), get_path("missing.png")});
  wait_for_notice(limen, "missing.png");
  const Report report = wait_for_notice(limen, "cut.pgm");
  save_screenshot("opened");
  Names images = report.get_values("image");
  std::erase(images, "cut.pgm");
  EXPECT_EQ(images, (Names{"2 %s%n ##id.pgm", "3 \\xFF.pgm", "10 細胞.pgm"}));
  EXPECT_EQ(report["shown"], "2 %s%n ##id.pgm");

  limen.click_control("image.2");
  EXPECT_EQ(limen.wait_for_report("shown", "10 細胞.pgm")["objects"], "6");
  EXPECT_EQ(screen.get_title(), "10 細胞.pgm - Limen");
  // The new characters triggered a font atlas rebuild, after which the panels must still be drawn.
  const Screenshot screenshot = screen.capture_screenshot();
  const ScreenPoint beside_image = limen.locate_control("viewport", 0.002);
  EXPECT_NE(screenshot.get_pixel(2, 2), screenshot.get_pixel(beside_image.x, beside_image.y));
  limen.press_keys("ctrl+w");
  limen.wait_for_report("one image fewer", [&](const Report& current_report) {
    return current_report.get_values("image").size() + 1 == report.get_values("image").size();
  });
  EXPECT_EQ(limen.quit_program(), 0);
}

TEST_F(Window, EditsStepsAndSavesTheRecipe) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  add_step(limen, "specks bridges", {"auto", "open"});
  add_step(limen, "gaussian blur", {"gaussian", "auto", "open"});
  add_step(limen, "manual bounds", {"gaussian", "threshold", "open"});
  limen.click_control("gaussian.switch");
  EXPECT_EQ(get_step_ids(limen.read_report()), (Names{"threshold", "open"}));

  limen.click_control("threshold.low.value");
  limen.enter_text("3000");
  limen.wait_for_report("objects", "2");
  limen.click_control("threshold.low.value");
  limen.enter_text("3000");
  EXPECT_EQ(limen.wait_for_report("typing", "false")["threshold"], "3000") << "typing the same value changes nothing";
  limen.click_control("threshold.low.value");
  limen.enter_text("plenty");
  EXPECT_EQ(wait_for_notice(limen, "plenty")["threshold"], "3000");

  limen.click_control("threshold.switch");
  EXPECT_NE(limen.read_report()["error"], "") << "the open step must fail without a mask";
  save_screenshot("failed");
  limen.click_control("threshold.switch");
  limen.click_control("open.remove");

  limen.click_control("save");
  limen.click_control("save.Recipe…");
  limen.enter_text(get_path("steps"));
  wait_for_notice(limen, "Saved");
  const Steps saved = read_recipe(get_path("steps.json")).layers.front().steps;
  ASSERT_EQ(saved.size(), 1U);
  EXPECT_EQ(format_step(saved[0]), "threshold low=3000 high=none exclude=none");
}

TEST_F(Window, ADroppedRecipeReplacesTheSteps) {
  write_recipe(get_path("steps.json"), Steps{parse_step("threshold low=2000 high=3200")});
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  limen.wait_for_report("objects", "6");
  screen.drop_files(std::array{get_path("steps.json")});
  EXPECT_EQ(limen.wait_for_report("threshold", "2000")["objects"], "3");
}

TEST_F(Window, HistogramHandleMovesAnAutomaticThreshold) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  limen.drag_pointer(limen.locate_control("histogram", 0.3), limen.locate_control("histogram", 0.82));
  const Report report = limen.read_report();
  EXPECT_NEAR(report.parse_numbers("threshold").at(0), 2900, 100);
  EXPECT_EQ(report["objects"], "2");
  EXPECT_EQ(get_step_ids(report), Names{"auto"});
}

TEST_F(Window, TheWheelZoomsAtThePointer) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  const ScreenPoint point = limen.locate_control("viewport", 0.25);
  limen.move_pointer(point);
  const Report before = limen.read_report();
  run_xdotool({"click", "4"});
  const Report after = limen.wait_for_report(
      "the zoom", [&](const Report& current_report) { return current_report["camera"] != before["camera"]; });

  const auto get_image_x = [&](const Report& report) {
    return report.parse_numbers("camera")[0] +
           (point.x - report.parse_numbers("at.viewport")[0]) / report.parse_numbers("camera")[2];
  };
  EXPECT_GT(after.parse_numbers("camera")[2], before.parse_numbers("camera")[2]);
  EXPECT_NEAR(get_image_x(after), get_image_x(before), 1);
  limen.press_keys("f");
  limen.wait_for_report("camera", before["camera"]);
}

TEST_F(Window, SavePromptsBeforeOverwritingAndNeverOverwritesAnInput) {
  std::ofstream(get_path("old.png")) << "precious";
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  const double level = limen.wait_for_report("objects", "6").parse_numbers("threshold").at(0);

  limen.press_keys("ctrl+s");
  limen.enter_text("old.png");
  limen.locate_control("dialog.keep");
  save_screenshot("question");
  limen.click_control("dialog.keep");
  EXPECT_EQ(read_file(get_path("old.png")), "precious");
  limen.click_control("dialog.accept");
  limen.click_control("dialog.replace");
  wait_for_notice(limen, "Saved");
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("old.png"), level), 0);

  limen.press_keys("ctrl+o");
  limen.enter_text("old.png");
  limen.wait_for_report("shown", "old.png");
  const std::string input = read_file(get_path("old.png"));
  limen.wait_for_report("typing", "false");
  limen.press_keys("ctrl+s");
  limen.enter_text("old.png");
  limen.click_control("dialog.replace");
  wait_for_notice(limen, "Not saved");
  EXPECT_EQ(read_file(get_path("old.png")), input);
}

TEST_F(Window, TextBoxUndoHistoryIsResetBetweenUses) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  limen.wait_for_report("objects", "6");
  limen.press_keys("ctrl+s");
  limen.enter_text(get_path(std::string(100, 'x') + ".png"));
  wait_for_notice(limen, "Saved");
  limen.wait_for_report("typing", "false");
  limen.press_keys("ctrl+s");
  limen.wait_for_report("typing", "true");
  run_xdotool({"key", "ctrl+z", "ctrl+z", "Return"});
  wait_for_notice(limen, "discs-mask.png");
}

TEST_F(Window, NavigatesAStackAndSavesAllPlanes) {
  // Masks with six, four and two discs make the stack.
  const ImageFile discs(scene::write_image(get_path("discs.pgm")));
  ImageExport stack(OutputKind::mask, get_path("stack.tif"), discs.get_info(), 3, {});
  for (const int low : {1000, 2000, 3000}) {
    stack.add_entry(
        run_steps(get_cpu_backend(), discs.decode_plane(0), {parse_step(std::format("threshold low={}", low))}));
  }
  stack.commit_file();

  LimenDriver limen(screen, {get_path("stack.tif")});
  EXPECT_EQ(limen.wait_for_report("plane", "1")["objects"], "6");
  limen.press_keys("Right");
  EXPECT_EQ(limen.wait_for_report("plane", "2")["objects"], "4");
  limen.drag_pointer(limen.locate_control("Plane.slider"), limen.locate_control("Plane.slider", 0.99));
  EXPECT_EQ(limen.wait_for_report("plane", "3")["objects"], "2");
  limen.click_control("pixel-size");
  limen.enter_text("0.25 um");
  limen.locate_control("pixel-size.reset");
  save_screenshot("stack");

  limen.click_control("save");
  limen.click_control("save.Labels…");
  limen.enter_text("labels.tif");
  wait_for_notice(limen, "Saved");
  const ImageFile labels(get_path("labels.tif"));
  ASSERT_EQ(labels.get_info().get_plane_count(), 3);
  EXPECT_NEAR(labels.get_info().calibration.pixel_size.width, 0.25, 1e-6);
  for (int plane = 0; plane < 3; ++plane) {
    EXPECT_EQ(labels.decode_plane(plane).channels[0].fetch_pixel(scene::get_disc_x(5), scene::disc_y), 6 - 2 * plane);
  }

  limen.click_control("save");
  limen.click_control("save.Object table…");
  limen.enter_text("objects.csv");
  wait_for_notice(limen, "objects.csv");
  EXPECT_EQ(std::ranges::count(read_file(get_path("objects.csv")), '\n'), 1 + 6 + 4 + 2);
}

TEST_F(Window, ExcludedPixelsAreDimmed) {
  LimenDriver limen(screen,
                    {scene::write_image(get_path("discs.pgm")), "--step", "rectangle width=330", "--step", "auto"});
  const Report report = limen.wait_for_report("objects", "5");
  const std::vector<double> box = report.parse_numbers("at.viewport");
  const std::vector<double> camera = report.parse_numbers("camera");
  const auto get_disc_red = [&](int disc) {
    return screen.capture_screenshot().get_pixel(int(box[0] + (scene::get_disc_x(disc) - camera[0]) * camera[2]),
                                                 int(box[1] + (scene::disc_y - camera[1]) * camera[2]))[0];
  };
  wait_until("the image", [&] { return get_disc_red(4) > 200; });
  EXPECT_GT(get_disc_red(5), 64);
  EXPECT_LT(get_disc_red(5), 128);
}

TEST_F(Window, ASampleOpensWithOneClick) {
  LimenDriver limen(screen, {});
  limen.click_control("sample.Cell");
  EXPECT_EQ(limen.wait_for_report("shown", "cell.png")["objects"], "1");
}

TEST(NoDisplay, ErrorSuggestsTheCommandLine) {
  const TemporaryDirectory directory;
  const Names headless_environment{"DISPLAY=", "WAYLAND_DISPLAY=none",
                                   "XDG_RUNTIME_DIR=" + directory.get_path().string()};
  EXPECT_EQ(Process({get_program_path()}, headless_environment, directory.get_path() / "log").wait_for_exit(), 1);
  EXPECT_TRUE(read_file(directory.get_path() / "log").contains("limen run"));
}

TEST_F(Window, OldOpenGlErrorSuggestsTheCommandLine) {
  if (std::getenv("LIMEN_USE_DISPLAY")) GTEST_SKIP() << "Only Mesa supports MESA_GL_VERSION_OVERRIDE.";
  EXPECT_EQ(Process({get_program_path()}, {"MESA_GL_VERSION_OVERRIDE=2.1"}, get_path("log")).wait_for_exit(), 1);
  EXPECT_TRUE(read_file(get_path("log")).contains("OpenGL 3.3"));
  EXPECT_TRUE(read_file(get_path("log")).contains("limen run"));
}

}  // namespace
}  // namespace limen::driver
