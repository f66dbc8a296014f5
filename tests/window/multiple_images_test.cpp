// Viewing several images edits none, and an edit of all is one undo entry.

#include <gmock/gmock.h>

#include <ranges>

#include "app/recipe_io/recipe_file.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/editing_actions.hpp"

namespace limen::driver {
namespace {

using testing::ElementsAre;

class MultipleImages : public WindowTest {
 protected:
  std::vector<std::string> write_images_and_make_arguments() const {
    return {scene::write_image(get_path("a.pgm")), scene::write_image(get_path("b.pgm")),
            scene::write_image(get_path("c.pgm")), "--step", "threshold low=1000"};
  }

  static void draw_rectangle(LimenDriver& limen, int left, int right) {
    limen.click_control("tool.rectangle");
    limen.drag_pointer(limen.locate_pixel(left, 30), limen.locate_pixel(right, 110));
    limen.click_control("tool.pan");
  }

  /// A 2 x 1 BMP file with a print resolution.
  std::filesystem::path write_scan(const std::string& name, uint32_t pixels_per_metre) const {
    const std::array<uint32_t, 15> words{
        62, 0, 54, 40, 2, 1, 1 | (24 << 16), 0, 8, pixels_per_metre, pixels_per_metre, 0, 0, 0xFFFFFF, 0};
    std::ofstream(get_path(name)).write("BM", 2).write(reinterpret_cast<const char*>(words.data()), sizeof words);
    return get_path(name);
  }
};

TEST_F(MultipleImages, SheetAndExportKeepTunedStepsBesideAnUntouchedImage) {
  LimenDriver limen(screen, write_images_and_make_arguments());
  set_lower_bound(limen, 3000);
  select_image(limen, 1);
  set_lower_bound(limen, 2000);
  limen.click_control("sheet");
  wait_for_tiles(limen, {"a.pgm 2", "b.pgm 4", "c.pgm 6"});
  export_all_images(limen, get_path("results"));
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("results/a-mask.png"), 3000), 0);
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("results/b-mask.png"), 2000), 0);
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("results/c-mask.png"), 1000), 0);

  limen.click_control("sheet.steps.These steps");
  wait_for_tiles(limen, {"a.pgm 4", "b.pgm 4", "c.pgm 4"});
  limen.click_control("sheet.image.0");
  EXPECT_EQ(limen.wait_for_report("shown", "a.pgm")["objects"], "2");
  limen.locate_control("banner.Use them");
  save_screenshot("suggestion");
  limen.click_control("sheet");
  wait_for_tiles(limen, {"a.pgm 2", "b.pgm 4", "c.pgm 6"});
}

TEST_F(MultipleImages, SheetKeepsTunedStepsWhenAnotherImageBecomesCurrent) {
  LimenDriver limen(screen, write_images_and_make_arguments());
  set_lower_bound(limen, 3000);
  limen.click_control("sheet");
  wait_for_tiles(limen, {"a.pgm 2", "b.pgm 2", "c.pgm 2"});
  limen.press_keys("Down");
  wait_for_tiles(limen, {"a.pgm 2", "b.pgm 6", "c.pgm 6"});
}

TEST_F(MultipleImages, SheetKeepsEachImagesInitialRecipe) {
  write_recipe(get_path("recipe.json"), Steps{parse_step("threshold low=3000")});
  LimenDriver limen(screen, {scene::write_image(get_path("a.pgm")), "--step", "threshold low=2000"});
  limen.wait_for_report("objects", "4");
  screen.drop_files(std::array{scene::write_image(get_path("b.pgm")), get_path("recipe.json")});
  limen.wait_for_report("shown", "b.pgm");
  limen.click_control("sheet");
  wait_for_tiles(limen, {"a.pgm 4", "b.pgm 2"});
}

TEST_F(MultipleImages, CopyingStepsKeepsRegionsAndIsOneUndoEntry) {
  LimenDriver limen(screen, write_images_and_make_arguments());
  select_image(limen, 1);
  draw_rectangle(limen, 10, 273);
  limen.wait_for_report("objects", "4");
  select_image(limen, 0);
  draw_rectangle(limen, 338, 410);
  set_lower_bound(limen, 2000);
  save_screenshot("button");
  EXPECT_GT(limen.locate_control("copy-steps", 0).x, limen.locate_control("viewport", 1).x)
      << "far from the list of images";

  limen.click_control("copy-steps");
  limen.click_control("undo");
  EXPECT_THAT(collect_object_counts(limen), ElementsAre(1, 4, 6));
  limen.click_control("redo");
  EXPECT_THAT(collect_object_counts(limen), ElementsAre(1, 2, 4));

  set_lower_bound(limen, 3000);
  select_image(limen, 1);
  limen.click_control("undo");
  EXPECT_THAT(collect_object_counts(limen), ElementsAre(1, 4, 2)) << "c.pgm keeps its later edit";

  select_image(limen, 0);
  limen.click_control("copy-steps.options");
  save_screenshot("options");
  limen.click_control("copy-steps.options.Use the regions, rotation and crop for all images too");
  EXPECT_THAT(collect_object_counts(limen), ElementsAre(1, 1, 1));
}

TEST_F(MultipleImages, ExportAllUsesEachTypedMargin) {
  LimenDriver limen(screen, write_images_and_make_arguments());
  limen.click_control("margin");
  limen.enter_text("777");
  limen.wait_for_report("typing", "false");
  limen.click_control("sheet");
  export_all_images(limen, get_path("shared"));
  const auto count_rows = [&](const char* table, std::string_view text) {
    return std::ranges::distance(read_file(get_path(table)) | std::views::split(text)) - 1;
  };
  EXPECT_EQ(count_rows("shared/summary.csv", ",threshold,777,"), 3);

  limen.click_control("sheet.steps.Their own");
  export_all_images(limen, get_path("own"));
  EXPECT_EQ(count_rows("own/summary.csv", ",threshold,777,"), 1);
}

TEST_F(MultipleImages, OnePixelSizeForAllIsOneUndoEntry) {
  LimenDriver limen(screen, write_images_and_make_arguments());
  limen.click_control("pixel-size");
  limen.enter_text("0.25 um");
  limen.wait_for_report("pixel_size", "0.25 µm");
  save_screenshot("typed");
  limen.click_control("pixel-size.all");
  EXPECT_EQ(select_image(limen, 1)["pixel_size"], "0.25 µm");
  EXPECT_EQ(select_image(limen, 2)["pixel_size"], "0.25 µm");
  limen.click_control("undo");
  limen.wait_for_report("pixel_size", "1 px");
  EXPECT_EQ(select_image(limen, 1)["pixel_size"], "1 px");
  EXPECT_EQ(select_image(limen, 0)["pixel_size"], "0.25 µm");
}

TEST_F(MultipleImages, OneClickAdoptsThePrintResolution) {
  LimenDriver limen(screen, {write_scan("300 dpi.bmp", 11811), scene::write_image(get_path("a.pgm"))});
  limen.wait_for_report("pixel_size", "1 px");
  limen.locate_control("pixel-size.dpi");
  save_screenshot("offered");
  limen.click_control("pixel-size.dpi");
  limen.wait_for_report("pixel_size", "0.0846667 mm");
  limen.locate_control("pixel-size.reset");
  save_screenshot("adopted");
  limen.click_control("undo");
  limen.wait_for_report("pixel_size", "1 px");
  EXPECT_FALSE(select_image(limen, 1).has_key("at.pixel-size.dpi"));
}

}  // namespace
}  // namespace limen::driver
