// What the window shows for a newly opened image, and whether its first edits keep that result.

#include <gmock/gmock.h>

#include "tests/io/support/make_tiff.hpp"
#include "tests/window/job_scenes.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

using testing::HasSubstr;

class FirstResult : public WindowTest {
 protected:
  /// 36 dark particles with soft edges on a bright background.
  std::filesystem::path write_particles() const {
    return scene::write_pnm(get_path("particles.pgm"), {300, 300}, 1, 255, 4, [](int x, int y, int) {
      return 210 - 150 / (1 + std::exp(scene::compute_grid_distance(x, y, 50) - 11));
    });
  }

  static bool has_stable_interval(const Report& report) {
    return report.has_key("at.steady.count.0") || report.has_key("at.steady.area.0");
  }
};

TEST_F(FirstResult, SelectsDarkParticlesAndWarnsIfBackgroundIsSelected) {
  LimenDriver limen(screen, {write_particles()});
  EXPECT_EQ(limen.wait_for_report("objects", "36")["estimates"], "foreground: dark");
  limen.click_control("histogram.curve");
  limen.locate_control("steady.count.0");
  EXPECT_FALSE(limen.wait_for_report("studying", "false").has_key("at.doubt"));
  save_screenshot("particles");

  limen.click_control("auto.foreground.bright");
  limen.wait_for_report("objects", "1");
  limen.locate_control("doubt");
  EXPECT_FALSE(has_stable_interval(limen.wait_for_report("studying", "false")));
  save_screenshot("background");
}

TEST_F(FirstResult, ShowsNoStableIntervalOnNoise) {
  const auto generate_noise_sample = [random = std::mt19937(3)](int, int, int) mutable {
    return 100.0 + random() % 9 + random() % 9 + random() % 9;
  };
  const auto noise = scene::write_pnm(get_path("noise.pgm"), {200, 200}, 1, 255, 4, generate_noise_sample);
  {
    LimenDriver blank(screen, {noise});
    blank.wait_for_report("objects", "0");
    blank.click_control("histogram.curve");
    EXPECT_FALSE(has_stable_interval(blank.wait_for_report("studying", "false")));
    save_screenshot("noise");
  }
  LimenDriver limen(screen, {noise, "--step", "auto exclude=none"});
  limen.click_control("histogram.curve");
  limen.locate_control("doubt");
  EXPECT_FALSE(has_stable_interval(limen.wait_for_report("studying", "false")));
}

TEST_F(FirstResult, OpensAZStackOnItsSignalWithOneThresholdAndContrast) {
  std::vector<test::PageSpec> pages(7, {.pattern = test::make_noise_pattern(20), .size = {120, 80}});
  pages[0].description = "ImageJ=1.54f\nimages=7\nslices=7\n";
  pages[5].pattern = [](int x, int y, int) {
    return test::make_noise_pattern(20)(x, y, 0) + (scene::compute_grid_distance(x, y, 40) < 9 ? 150 : 0);
  };
  LimenDriver limen(screen, {test::make_tiff(get_path("stack.tif"), pages)});
  const Report signal = limen.wait_for_report("plane", "6");
  EXPECT_EQ(signal["objects"], "6");
  limen.press_keys("Left");
  const Report noise = limen.wait_for_report("plane", "5");
  EXPECT_EQ(noise["objects"], "0");
  EXPECT_EQ(noise["threshold"], signal["threshold"]);
  EXPECT_EQ(noise["contrast"], signal["contrast"]);
}

TEST_F(FirstResult, AManualThresholdKeepsTheAutomaticMask) {
  const auto framed = scene::write_pnm(get_path("framed.pgm"), {200, 200}, 1, 255, 0, [](int x, int y, int) {
    return std::min({x, y, 199 - x, 199 - y}) < 4
               ? 255
               : 40 + (x * 7 + y * 3) % 5 + 90 / (1 + std::exp(scene::compute_grid_distance(x, y, 40) - 9));
  });
  LimenDriver limen(screen, {framed});
  const Report automatic = limen.wait_for_report("objects", "25");
  EXPECT_THAT(automatic["estimates"], HasSubstr("padding"));
  save_screenshot("framed");
  limen.click_control("add-step");
  limen.enter_text("manual bounds");
  const Report manual = limen.wait_for_report("a manual threshold", [](const Report& current_report) {
    return current_report["step"].starts_with("threshold");
  });
  EXPECT_EQ(manual["foreground"], automatic["foreground"]);
  EXPECT_EQ(manual.parse_numbers("threshold").at(0), automatic.parse_numbers("threshold").at(0) + 1);
}

TEST_F(FirstResult, ATypedLimitGetsTheImagesUnitAndViewingChangesNone) {
  LimenDriver limen(screen, {"--step", "auto foreground=dark", "--step", "keep min=100px", write_particles()});
  limen.wait_for_report("objects", "36");
  EXPECT_THAT(limen.wait_for_report("studying", "false").get_values("step").at(1), HasSubstr("min=100px"));
  limen.click_control("pixel-size");
  limen.enter_text("0.5 um");
  limen.click_control("keep.max.value");
  limen.enter_text("30");
  EXPECT_THAT(limen.wait_for_report("objects", "0").get_values("step").at(1), HasSubstr("min=25um2 max=30um2"));
  save_screenshot("limits");
}

}  // namespace
}  // namespace limen::driver
