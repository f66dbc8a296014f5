#include <gmock/gmock.h>

#include "app/recipe_io/recipe_file.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/window/driver/wait.hpp"
#include "tests/window/editing_actions.hpp"

namespace limen::driver {
namespace {

class Layers : public WindowTest {
 protected:
  static void wait_for_layers(LimenDriver& limen, const std::vector<std::string>& expected) {
    limen.wait_for_report("the layers", [&](const Report& report) { return report.get_values("layer") == expected; });
  }

  static void add_step(LimenDriver& limen, const std::string& id) {
    limen.click_control("add-step");
    limen.enter_text(id);
    limen.wait_for_report("typing", "false");
  }

  /// Positive for amber, negative for blue and 0 for gray.
  int get_red_minus_blue(ScreenPoint point) const {
    const Colour colour = screen.capture_screenshot().get_pixel(point.x, point.y);
    return colour[0] - colour[2];
  }
};

TEST_F(Layers, AreAddedLinkedRenamedHiddenAndSaved) {
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--step", "threshold low=3000"});
  EXPECT_FALSE(limen.wait_for_report("objects", "2").has_key("at.layer.0"));
  limen.click_control("add-layer");
  wait_for_layers(limen, {"objects 2", "layer2 6"});
  const ScreenPoint dim_disc = limen.locate_pixel(scene::get_disc_x(0), scene::disc_y);
  wait_until("a blue disc", [&] { return get_red_minus_blue(dim_disc) < -30; });
  limen.click_control("layer.1.visible");
  wait_until("a gray disc", [&] { return get_red_minus_blue(dim_disc) == 0; });
  EXPECT_GT(get_red_minus_blue(limen.locate_pixel(scene::get_disc_x(5), scene::disc_y)), 20);
  limen.press_keys("ctrl+z");
  wait_until("a blue disc", [&] { return get_red_minus_blue(dim_disc) < -30; });

  add_step(limen, "copy-layer");
  wait_for_layers(limen, {"objects 2", "layer2 2"});
  limen.click_control("layer.0.actions");
  limen.click_control("layer.0.actions.Rename");
  limen.enter_text("bright");
  limen.wait_for_report("step", "copy-layer layer=bright");
  limen.wait_for_report("typing", "false");
  limen.click_control("layer.0.actions");
  limen.click_control("layer.0.actions.Remove");
  wait_for_notice(limen, "'layer2' reads it");
  save_screenshot("linked");

  limen.click_control("layer.0");
  limen.wait_for_report("selected_layer", "bright");
  set_lower_bound(limen, 2000);
  wait_for_layers(limen, {"bright 4", "layer2 4"});
  limen.click_control("save");
  limen.click_control("save.Recipe…");
  limen.enter_text(get_path("layers.json"));
  wait_for_notice(limen, "Saved");
  EXPECT_EQ(read_recipe(get_path("layers.json")).layers.at(1),
            (Layer{"layer2", {parse_step("copy-layer layer=bright")}}));
}

TEST_F(Layers, TouchingObjectsShowTheirBorderAndEveryPanelAcceptsALayerWithoutThreshold) {
  write_recipe(get_path("recipe.json"),
               Recipe(std::vector<Layer>{
                   {"discs", {parse_step("threshold low=1000")}},
                   {"cells", {parse_step("copy-layer layer=discs"), parse_step("expand-labels distance=20")}}}));
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm")), "--recipe", get_path("recipe.json")});
  limen.click_control("layer.1");
  limen.wait_for_report("selected_layer", "cells");
  limen.press_keys("4");
  const ScreenPoint left = limen.locate_pixel(scene::get_disc_x(0) + scene::disc_radius + 4, scene::disc_y);
  const ScreenPoint right = limen.locate_pixel(scene::get_disc_x(1) - scene::disc_radius - 4, scene::disc_y);
  wait_until("one thin blue line between the discs", [&] {
    const Screenshot screenshot = screen.capture_screenshot();
    int blue_count = 0;
    for (int x = left.x; x < right.x; ++x)
      blue_count += screenshot.get_pixel(x, left.y)[2] > screenshot.get_pixel(x, left.y)[0] + 30;
    return blue_count == 1;
  });
  save_screenshot("borders");

  for (const char* key : {"o", "t", "u", "h", "m", "a"}) {
    limen.press_keys(key);
    EXPECT_EQ(limen.wait_for_report("studying", "false")["selected_layer"], "cells") << key;
  }
  wait_for_tiles(limen, {"discs.pgm 6"});
  EXPECT_EQ(limen.quit_program(), 0);
}

}  // namespace
}  // namespace limen::driver
