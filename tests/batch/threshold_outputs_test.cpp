#include "tests/batch/batch_test.hpp"

namespace limen::test {
namespace {

class ThresholdOutputs : public BatchTest {
 protected:
  MultiChannelImage read_output(std::string_view name) const { return ImageFile(get_test_path(name)).decode_plane(0); }

  void expect_row(std::string_view name, const std::vector<double>& expected) const {
    EXPECT_TRUE(matches_pattern(read_output(name), {int(expected.size()), 1}, 1, [&](int x, int, int) {
      return expected[x];
    })) << name;
  }
};

TEST_F(ThresholdOutputs, MatchOpenCvsThresholdTypes) {
  write_test_file("a.pgm", "P2 5 1 65535 0 999 1000 1001 60000\n");
  ASSERT_EQ(run_shell_script(
                "limen run a.pgm --step 'threshold low=1000.5' --inverted i.png --truncate t.tif --to-zero z.png && "
                "limen run a.pgm --step 'threshold high=1000' --truncate dark-t.png --to-zero dark-z.tif"),
            0);
  expect_row("i.png", {255, 255, 255, 0, 0});
  expect_row("t.tif", {0, 999, 1000, 1000, 1000});
  expect_row("z.png", {0, 0, 0, 1001, 60000});
  expect_row("dark-t.png", {0, 999, 1000, 1000, 1000});
  expect_row("dark-z.tif", {0, 999, 1000, 0, 0});
}

TEST_F(ThresholdOutputs, TruncatingWithALocalThresholdIsRefusedBeforeAnyWork) {
  write_dot_image("a.pgm", 3);
  EXPECT_EQ(run_shell_script("limen run in --step sauvola --mask m.png --truncate t.png 2>log"), 2);
  EXPECT_THAT(read_file_bytes(get_test_path("log")), HasSubstr("--truncate needs a global threshold"));
  EXPECT_FALSE(exists(get_test_path("m.png")));
}

TEST_F(ThresholdOutputs, ABlankImageIsTruncatedUnchangedAndExcludedPixelsAreInverted) {
  write_test_file("a.pgm", "P2 2 1 255 7 7\n");
  ASSERT_EQ(run_shell_script("limen run a.pgm --step auto --truncate t.png && "
                             "limen run a.pgm --step 'rectangle width=1' --step 'threshold low=1' --inverted i.png"),
            0);
  expect_row("t.png", {7, 7});
  expect_row("i.png", {0, 255});
}

TEST_F(ThresholdOutputs, ACutOutKeepsTheOriginalDepthAndNothingOfTheBackground) {
  write_test_file("colour.ppm", "P3 2 1 255 200 150 100 9 8 7\n");
  write_test_file("deep.pgm", "P2 2 1 65535 40000 7\n");
  for (const std::string extension : {".png", ".tif"}) {
    ASSERT_EQ(
        run_shell_script("limen run colour.ppm deep.pgm --step 'gaussian sigma=0.3' --step auto --cutout '{name}" +
                         extension + "'"),
        0);
    const MultiChannelImage colour = read_output("colour" + extension);
    EXPECT_TRUE(
        matches_pattern(colour, {2, 1}, 3, [](int x, int, int sample) { return x == 0 ? 200 - 50 * sample : 0; }));
    expect_row("deep" + extension, {40000, 0});
    for (const MultiChannelImage& image : {colour, read_output("deep" + extension)})
      EXPECT_TRUE(matches_validity(image, [](int x, int, int) { return x == 0; })) << extension;
  }
}

TEST_F(ThresholdOutputs, AQuarterTurnSwapsTheScaleAndGoesBeforeAPreset) {
  write_dot_image("a.pgm", 3);
  ASSERT_EQ(run_shell_script("limen run in/a.pgm --pixel-size 1x2um --recipe document --step rotate --mask m.tif"), 0);
  const ImageInfo info = ImageFile(get_test_path("m.tif")).get_info();
  EXPECT_EQ(info.size, (Size{1, 6}));
  EXPECT_EQ(info.calibration.pixel_size, (PixelSize{2, 1, "µm"}));
}

}  // namespace
}  // namespace limen::test
