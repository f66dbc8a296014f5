#include <gmock/gmock.h>

#include "tests/window/window_test.hpp"

// The xclip program stands for the other application.
namespace limen::driver {
namespace {

class ClipboardTest : public WindowTest {
 protected:
  /// Returns a file with the clipboard's content of `type`.
  std::filesystem::path receive_content(const std::string& type) const {
    const std::filesystem::path path = get_path("received");
    EXPECT_EQ(Process({"xclip", "-selection", "clipboard", "-target", type, "-out"}, {}, path).wait_for_exit(), 0);
    return path;
  }

  void offer_content(const std::string& type, const std::string& content) {
    std::ofstream(get_path("offered"), std::ios::binary) << content;
    owner_.emplace(
        std::vector<std::string>{"xclip", "-quiet", "-selection", "clipboard", "-target", type, get_path("offered")},
        std::vector<std::string>(), get_path("owner.log"));
    wait_until("the clipboard's owner", [&] {
      Process({"xclip", "-selection", "clipboard", "-target", "TARGETS", "-out"}, {}, get_path("types"))
          .wait_for_exit();
      return read_file(get_path("types")).contains(type + '\n');
    });
  }

 private:
  std::optional<Process> owner_;
};

TEST_F(ClipboardTest, ThresholdingAndCopyingTheMaskTakesFourActions) {
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{scene::write_image(get_path("discs.pgm"))});
  limen.wait_for_report("objects", "6");
  limen.click_control("level.value");
  limen.enter_text("128");
  limen.wait_for_report("typing", "false");
  limen.press_keys("5");
  limen.press_keys("ctrl+c");
  wait_for_notice(limen, "Copied the Mask view");
  EXPECT_EQ(scene::count_mismatched_pixels(receive_content("image/png"), 127), 0);

  limen.press_keys("8");
  limen.press_keys("ctrl+c");
  wait_for_notice(limen, "Copied the Cut-out view");
  EXPECT_EQ(limen.quit_program(), 0);
  const MultiChannelImage cutout = ImageFile(receive_content("image/png")).decode_plane(0);
  EXPECT_FALSE(cutout.valid.fetch_bit(0, 27));
  EXPECT_TRUE(cutout.valid.fetch_bit(0, 28));
}

TEST_F(ClipboardTest, SelectedRowsAreCopiedAsText) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))});
  limen.click_control("tab.objects");
  limen.locate_control("table.Mean.Mean intensity.2500");
  const auto read_first_cells = [&] {
    std::vector<std::string> cells;
    std::ifstream file(receive_content("UTF8_STRING"));
    for (std::string line; std::getline(file, line);) cells.push_back(line.substr(0, line.find('\t')));
    return cells;
  };
  limen.click_control("table.object.1");
  screen.set_key("Control_L", true);
  limen.click_control("table.object.3");
  screen.set_key("Control_L", false);
  limen.press_keys("ctrl+c");
  wait_for_notice(limen, "Copied 2 rows");
  EXPECT_THAT(read_first_cells(), testing::ElementsAre("object", "1", "3"));
  EXPECT_THAT(read_file(get_path("received")),
              testing::AllOf(testing::HasSubstr("\tarea (px²)\t"), testing::HasSubstr("\t2300\t")));
  limen.press_keys("ctrl+a");
  limen.press_keys("ctrl+c");
  wait_for_notice(limen, "Copied 6 rows");
  EXPECT_EQ(read_first_cells().size(), 7U);
}

TEST_F(ClipboardTest, PastingOpensFilesAndStoresAnImageWithTheWork) {
  const std::vector<std::string> state{"XDG_STATE_HOME=" + get_path("state").string()};
  const std::filesystem::path discs = scene::write_image(get_path("six discs.pgm"));
  ASSERT_EQ(Process({get_program_path(), "run", discs, "--image", get_path("discs.png")}, {}, get_path("log"))
                .wait_for_exit(),
            0);
  const std::filesystem::path stored = get_path("state/limen/pasted/pasted-1.png");
  {
    LimenDriver limen(screen, {}, state);
    offer_content("UTF8_STRING", "some words");
    limen.press_keys("ctrl+v");
    wait_for_notice(limen, "neither an image nor files");
    offer_content("text/uri-list", "file://" + get_path("six%20discs.pgm").string() + "\r\n");
    limen.press_keys("ctrl+v");
    limen.wait_for_report("shown", "six discs.pgm");
    offer_content("image/png", read_file(get_path("discs.png")));
    limen.press_keys("ctrl+v");
    EXPECT_EQ(limen.wait_for_report("shown", "pasted-1.png")["objects"], "6");
    EXPECT_EQ(limen.quit_program(), 0);
  }
  {
    LimenDriver limen(screen, {}, state);
    limen.click_control("banner.Restore");
    EXPECT_EQ(limen.wait_for_report("shown", "pasted-1.png")["objects"], "6");
    limen.wait_for_report("studying", "false");
    EXPECT_EQ(limen.quit_program(), 0);
  }
  EXPECT_TRUE(exists(stored));
  LimenDriver limen(screen, {}, state);
  limen.click_control("banner.Discard");
  wait_until("the pasted image to be deleted", [&] { return !exists(stored); });
  EXPECT_TRUE(exists(discs));
}

}  // namespace
}  // namespace limen::driver
