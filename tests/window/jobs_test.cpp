// The guide's four use cases, each from dropping the input to saving the output, by mouse and keyboard.

#include <array>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sstream>

#include "gpu/filters/colour/hsv_range.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/job_scenes.hpp"
#include "tests/window/opencv_runner.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

using Jobs = WindowTest;

/// The cells of a CSV file without quotes, by column.
std::map<std::string, std::vector<std::string>> read_columns(const std::filesystem::path& path) {
  std::map<std::string, std::vector<std::string>> columns;
  std::vector<std::string> names;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    const bool is_header = names.empty();
    size_t column = 0;
    for (std::string cell; std::getline(cells, cell, ',');)
      (is_header ? names : columns[names.at(column++)]).push_back(cell);
  }
  return columns;
}

void save_with_suggested_name(LimenDriver& limen, const std::string& item) {
  limen.click_control("save");
  limen.click_control("save." + item);
  limen.click_control("dialog.accept");
  wait_for_notice(limen, "Saved");
}

TEST_F(Jobs, CountNucleiAndExportTheTable) {
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{scene::Nuclei::write_image(get_path("nuclei.pgm"))});
  limen.click_control("preset.nuclei");
  limen.wait_for_report("objects", std::to_string(scene::Nuclei::count));
  save_with_suggested_name(limen, "Object table…");
  EXPECT_LE(limen.get_click_count(), 5);

  auto table = read_columns(get_path("nuclei-objects.csv"));
  ASSERT_EQ(table["area"].size(), size_t{scene::Nuclei::count});
  for (size_t i = 0; i < table["area"].size(); ++i) {
    EXPECT_NEAR(std::stod(table["equivalent_diameter"][i]), 24, 6);
    EXPECT_NEAR(std::fmod(std::stod(table["centroid_x"][i]), 50), 25.5, 1);
    EXPECT_GT(std::stod(table["mean"][i]), 1000);
  }
}

TEST_F(Jobs, MeasurePorosityInsideARoundRegion) {
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{scene::PorousCore::write_image(get_path("core.pgm"))});
  limen.click_control("preset.porosity");
  limen.click_control("tool.ellipse");
  limen.drag_pointer(limen.locate_pixel(30, 30), limen.locate_pixel(270, 270));
  limen.wait_for_report("the region",
                        [](const Report& current_report) { return current_report["step"].starts_with("ellipse"); });
  // The two phases are 110 levels apart, so the default margin flips no pixel.
  limen.click_control("margin");
  limen.enter_text("60");
  limen.wait_for_report("typing", "false");
  limen.click_control("flips");
  limen.wait_for_report("studying", "false");
  save_screenshot("flips");
  save_with_suggested_name(limen, "Summary…");

  double region_pixel_count = 0;
  double pore_pixel_count = 0;
  for (int y = 0; y < scene::PorousCore::size.height; ++y) {
    for (int x = 0; x < scene::PorousCore::size.width; ++x) {
      if (std::hypot(x + 0.5 - 150, y + 0.5 - 150) > 120) continue;
      region_pixel_count += 1;
      pore_pixel_count += scene::PorousCore::is_pore(x, y);
    }
  }
  auto summary = read_columns(get_path("core-summary.csv"));
  const auto get_number = [&](const std::string& column) { return std::stod(summary[column].at(0)); };
  EXPECT_NEAR(get_number("valid_pixels"), region_pixel_count, 0.02 * region_pixel_count);
  EXPECT_NEAR(get_number("area_fraction"), pore_pixel_count / region_pixel_count, 0.01);
  EXPECT_EQ(summary["sensitivity_parameter"].at(0), "threshold");
  EXPECT_LE(get_number("area_fraction_min"), get_number("area_fraction"));
  EXPECT_GE(get_number("area_fraction_max"), get_number("area_fraction"));
  EXPECT_LT(get_number("area_fraction_min"), get_number("area_fraction_max"));
}

TEST_F(Jobs, BinarizeAPageAndSaveItAsGroup4) {
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{scene::DocumentPage::write_image(get_path("page.pgm"))});
  limen.click_control("preset.document");
  save_with_suggested_name(limen, "Black-and-white page…");

  // A little-endian TIFF entry: Compression, one short, CCITT T.6.
  const std::string_view group_4("\x03\x01\x03\x00\x01\x00\x00\x00\x04\x00", 10);
  EXPECT_TRUE(read_file(get_path("page-bitonal.tif")).contains(group_4));
  const AnyImage page = ImageFile(get_path("page-bitonal.tif")).decode_plane(0).channels.at(0);
  ASSERT_EQ(page.get_size(), scene::DocumentPage::size);
  int ink_pixel_count = 0;
  int mismatch_count = 0;
  for (int y = 0; y < page.get_size().height; ++y) {
    for (int x = 0; x < page.get_size().width; ++x) {
      ink_pixel_count += scene::DocumentPage::is_ink(x, y);
      mismatch_count += (page.fetch_pixel(x, y) == 0) != scene::DocumentPage::is_ink(x, y);
    }
  }
  EXPECT_LT(mismatch_count, ink_pixel_count / 5);
}

TEST_F(Jobs, PickARedObjectAndRunTheCopiedCode) {
  LimenDriver limen(screen, {});
  screen.drop_files(std::array{scene::DiskScene::write_image(get_path("balls.ppm"))});
  limen.click_control("preset.colour");
  limen.click_control("tool.pipette");
  limen.drag_pointer(limen.locate_pixel(40, 50), limen.locate_pixel(60, 50));
  const std::string range = limen.wait_for_report("objects", "1")["step"];
  const ClosedInterval<int> hue = parse_step(range).get_if<HsvRange>()->hue;
  EXPECT_GT(hue.low, hue.high) << "red wraps around";
  save_with_suggested_name(limen, "Mask…");

  const BitMask saved = ImageFile(get_path("balls-mask.png")).decode_plane(0).channels.at(0) > 0;
  int mismatch_count = 0;
  for (int y = 0; y < saved.get_size().height; ++y) {
    for (int x = 0; x < saved.get_size().width; ++x)
      mismatch_count += saved.fetch_bit(x, y) != scene::DiskScene::is_red(x, y);
  }
  EXPECT_LT(mismatch_count, 40);

  for (const auto& [language, name] : {std::pair{Language::python, "Python"}, {Language::cpp, "C++"}}) {
    limen.click_control("opencv");
    limen.click_control(std::format("opencv.{}", name));
    wait_for_notice(limen, name);
    ASSERT_EQ(Process({"xclip", "-out", "-selection", "clipboard"}, {}, get_path("code")).wait_for_exit(), 0);
    const std::string code = read_file(get_path("code"));
    EXPECT_TRUE(run_opencv_snippets(language, {&code, 1}, get_path("balls.ppm")).at(0) == convert_to_mask_bytes(saved))
        << code;
  }
}

}  // namespace
}  // namespace limen::driver
