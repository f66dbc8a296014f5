#include <gmock/gmock.h>

#include "tests/window/editing_actions.hpp"
#include "tests/window/job_scenes.hpp"

namespace limen::driver {
namespace {

class Plate : public WindowTest {
 protected:
  /// The first channel is bright in the left half, and the second in the top half.
  Plate() {
    create_directory(get_path("plate"));
    for (const char* site : {"A01_s1", "A01_s2", "B01_s1"}) {
      scene::write_pnm(get_path("plate") / std::format("{}_w1.pgm", site), {80, 80}, 1, 255, 0,
                       [](int x, int, int) { return x < 40 ? 200 : 0; });
      scene::write_pnm(get_path("plate") / std::format("{}_w2.pgm", site), {80, 80}, 1, 255, 0,
                       [](int, int y, int) { return y < 40 ? 100 : 0; });
    }
  }

  void wait_for_rgb(LimenDriver& limen, int x, int y, Colour expected) const {
    wait_for_colour(limen, x, y, [&](Colour colour) {
      return std::ranges::equal(colour, expected, [](int a, int b) { return std::abs(a - b) <= 2; });
    });
  }
};

TEST_F(Plate, DroppedFilesAreGroupedShownAsACompositeAndExportedByWell) {
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{get_path("plate")});
  limen.click_control("group.accept");
  limen.wait_for_report("image", "A01_s1_w*.pgm");
  limen.click_control("view.Original");
  wait_for_rgb(limen, 20, 60, {0x28, 0x64, 0xFF});
  wait_for_rgb(limen, 70, 20, {0, 255, 0});

  limen.click_control("composite");
  limen.click_control("composite.2.colour");
  limen.click_control("composite.2.colour.Red");
  type_into_control(limen, "composite.2.white", "200");
  wait_for_rgb(limen, 70, 20, {128, 0, 0});
  wait_for_rgb(limen, 30, 20, {0x28 + 128, 0x64, 0xFF});
  save_screenshot("composite");
  limen.click_control("composite.1.visible");
  wait_for_rgb(limen, 30, 20, {128, 0, 0});
  limen.click_control("composite.mode.One channel");
  wait_for_gray(limen, 30, 20, 255);
  limen.press_keys("Escape");

  limen.press_keys("ctrl+shift+e");
  limen.click_control("export.start");
  limen.enter_text(get_path("results"));
  wait_for_notice(limen, "Exported 3 of 3 images");
  EXPECT_THAT(read_file(get_path("results/summary-by-well.csv")), testing::HasSubstr("\nA01,2,0,2,"));

  limen.press_keys("ctrl+shift+c");
  wait_for_notice(limen, "Copied");
  create_directory(get_path("typed"));
  ASSERT_EQ(Process({"bash", "-c", R"sh(cd "$1" && PATH="$2:$PATH" eval "$(xclip -out -selection clipboard)")sh", "-",
                     get_path("typed"), get_program_path().parent_path()})
                .wait_for_exit(),
            0);
  for (const char* table : {"results/objects.csv", "results/summary.csv", "results/summary-by-well.csv"})
    EXPECT_EQ(read_file(get_path("typed") / table), read_file(get_path(table)));
}

}  // namespace
}  // namespace limen::driver
