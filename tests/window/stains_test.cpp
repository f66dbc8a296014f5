#include <fstream>

#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

using Stains = WindowTest;

TEST_F(Stains, PresetKeepsTheColoursAndThePipettePicksAStain) {
  // 16-bit stripes of background, DAB and haematoxylin.
  constexpr std::array<std::array<int, 3>, 3> colours{{{240, 240, 240}, {150, 90, 60}, {90, 80, 160}}};
  std::ofstream file(get_path("slide.ppm"));
  file << "P3 120 80 65535\n";
  for (int index = 0; index < 120 * 80; ++index) {
    for (const int value : colours[index % 120 / 40]) file << value * 257 << ' ';
  }
  file.close();

  LimenDriver limen(screen, {get_path("slide.ppm")});
  limen.click_control("preset.dab");
  wait_for_step(limen, "separate-stain");
  limen.wait_for_report("objects", "1");
  limen.click_control("view.Original");
  wait_for_colour(limen, 100, 40, [](Colour colour) { return colour[2] > colour[0] + 50 && colour[2] < 240; });

  limen.click_control("separate-stain.counterstain_colour.pick");
  limen.drag_pointer(limen.locate_pixel(90, 40), limen.locate_pixel(100, 40));
  wait_for_step(limen, "stain_colour=default counterstain_colour=90,80,160");
  limen.click_control("tool.pipette");
  limen.drag_pointer(limen.locate_pixel(50, 40), limen.locate_pixel(60, 40));
  EXPECT_EQ(wait_for_step(limen, "stain_colour=150,90,60 counterstain_colour=90,80,160")["objects"], "1");
}

}  // namespace
}  // namespace limen::driver
