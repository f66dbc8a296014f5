#include <gmock/gmock.h>

#include "tests/window/editing_actions.hpp"

namespace limen::driver {
namespace {

class Sheet : public WindowTest {
 protected:
  Sheet() {
    create_directory(get_path("plate"));
    for (const char* name : {"a.pgm", "b.pgm", "it's c.pgm"}) scene::write_image(get_path("plate") / name);
    std::ofstream(get_path("plate/z.pgm")) << "P2 4 1 65535 0 0 0 0\n";
  }

  /// Runs the clipboard's text as a shell command in the directory "typed".
  int run_copied_command() const {
    create_directory(get_path("typed"));
    return Process({"bash", "-c", R"sh(cd "$1" && PATH="$2:$PATH" eval "$(xclip -out -selection clipboard)")sh", "-",
                    get_path("typed"), get_program_path().parent_path()})
        .wait_for_exit();
  }
};

TEST_F(Sheet, FollowsStepEditsAndExportMatchesTheCopiedCommand) {
  LimenDriver limen(screen, {get_path("plate"), "--step", "threshold low=1000"});
  limen.click_control("sheet");
  wait_for_tiles(limen, {"a.pgm 6", "b.pgm 6", "it's c.pgm 6", "z.pgm 0"});
  limen.click_control("threshold.low.value");
  limen.enter_text("3000");
  limen.wait_for_report("typing", "false");
  limen.click_control("margin");
  limen.enter_text("450");
  limen.click_control("sheet.odd-first");
  wait_for_tiles(limen, {"z.pgm 0", "a.pgm 2", "b.pgm 2", "it's c.pgm 2"});

  limen.click_control("export");
  save_screenshot("export");
  limen.click_control("export.start");
  limen.enter_text(get_path("results"));
  wait_for_notice(limen, "Exported 4 of 4 images");
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("results/b-mask.png"), 3000), 0);
  EXPECT_THAT(read_file(get_path("results/summary.csv")), testing::HasSubstr(",threshold,450,"));

  limen.press_keys("ctrl+shift+c");
  wait_for_notice(limen, "Copied");
  ASSERT_EQ(run_copied_command(), 0);
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("typed/results/it's c-mask.png"), 3000), 0);
  for (const char* table : {"results/objects.csv", "results/summary.csv"}) {
    EXPECT_EQ(read_file(get_path("typed") / table), read_file(get_path(table)));
  }

  limen.click_control("sheet.image.1");
  EXPECT_EQ(limen.wait_for_report("shown", "b.pgm")["objects"], "6") << "a click on a tile edits nothing";
  limen.click_control("banner.Use them");
  limen.wait_for_report("objects", "2");
}

TEST_F(Sheet, DroppingTheMaskOfACopiedCommandRestoresImageAndRecipe) {
  {
    LimenDriver limen(screen, {get_path("plate/it's c.pgm"), "--step", "threshold low=3000"});
    limen.wait_for_report("objects", "2");
    limen.click_control("save");
    limen.click_control("save.Copy as command");
    wait_for_notice(limen, "Copied");
    ASSERT_EQ(run_copied_command(), 0);
  }
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{get_path("typed/it's c-mask.png")});
  EXPECT_EQ(limen.wait_for_report("shown", "it's c.pgm")["objects"], "2");
}

}  // namespace
}  // namespace limen::driver
