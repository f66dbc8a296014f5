#include <gmock/gmock.h>

#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/scale_from_line.hpp"
#include "app/model/editing/step_search.hpp"
#include "app/model/editing/step_transfer.hpp"
#include "app/model/editing/threshold_level.hpp"
#include "app/model/session/clipboard.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

using ImageEditing = SessionTest;
using testing::ElementsAre;

TEST_F(ImageEditing, RegionsStayOnTheirContentAndRepeatedEditsMerge) {
  open_scene({"rectangle x=80 y=30 width=130 height=80", "polygon points=140,0;220,0;220,60;140,60 mode=exclude",
              "threshold low=1000"});
  const uint64_t pixel_count = get_preview()->final_result.mask.get_pixel_count();
  const Steps original = get_document().get_steps().get_enabled_steps();
  const auto expect_same_selection = [&](Size size, size_t geometry_count) {
    wait_until_idle();
    EXPECT_EQ(get_preview()->final_result.gray.get_size(), size);
    EXPECT_EQ(get_preview()->request.recipe.get_geometry_steps().size(), geometry_count);
    EXPECT_EQ(get_preview()->final_result.mask.get_pixel_count(), pixel_count);
  };
  rotate_document(get_document(), 90);
  expect_same_selection({203, 421}, 1);
  flip_document(get_document(), true);
  expect_same_selection({203, 421}, 2);
  flip_document(get_document(), true);
  rotate_document(get_document(), -90);
  EXPECT_EQ(get_document().get_steps().get_enabled_steps(), original);
  crop_document(get_document(), scene::size, {400, 500}, {20, 10});
  crop_document(get_document(), {380, 193}, {30, 10}, {300, 150});
  expect_same_selection({270, 140}, 1);
  EXPECT_EQ(format_step(get_preview()->get_steps().front()), "crop x=50 y=20 width=270 height=140");
}

TEST_F(ImageEditing, AFailingCropDoesNotDisplaceRegions) {
  open_scene({"crop x=20", "rectangle x=80 y=30 width=130 height=80", "auto"});
  for (const std::string crop : {"crop x=9999", "crop x=50"}) {
    const GeometryEditScope scope(get_document());
    get_document().get_steps().get_entries().front().filter = parse_step(crop);
  }
  EXPECT_EQ(get_document().get_steps().get_enabled_steps()[1], parse_step("rectangle x=50 y=30 width=130 height=80"));
}

TEST(StepTransfer, TheTargetKeepsItsGeometryWithItsRegions) {
  const LayerList source(parse_steps({"flip", "rectangle x=1", "sauvola"}));
  const LayerList target(parse_steps({"rotate", "rectangle x=2", "auto"}));
  EXPECT_TRUE(
      has_same_steps(transfer_layers(source, target), LayerList(parse_steps({"rotate", "rectangle x=2", "sauvola"}))));
  EXPECT_TRUE(has_same_steps(transfer_layers(source, target, SpatialPolicy::copy_source), source));
}

TEST_F(ImageEditing, GeometryStaysInTheFirstLayer) {
  open_scene({"flip", "auto"});
  LayerList& layers = get_document().layers;
  layers.add_layer(make_default_steps());
  const auto expect_flip_first = [&] {
    EXPECT_NO_THROW(check_recipe(layers.make_recipe()));
    EXPECT_THAT(layers.make_recipe().get_geometry_steps(), ElementsAre(parse_step("flip")));
  };
  layers.swap_with_next(0);
  expect_flip_first();
  layers.remove_layer(0);
  expect_flip_first();
  layers.apply_preset(parse_steps({"gaussian", "auto"}));
  expect_flip_first();
}

TEST_F(ImageEditing, ALineSetsTheScaleAlongTheFilesAxes) {
  open_scene({"rotate angle=90"});
  get_document().set_pixel_size_override(PixelSize{1, 2, "mm"});
  wait_until_idle();
  const LineSegment line{{0, 0}, {100, 0}};
  const StepResult& result = get_preview()->final_result;
  EXPECT_EQ(compute_pixel_size_from_line(line, result, " 50 microns"), (PixelSize{0.25, 0.5, "µm"}));
  EXPECT_EQ(compute_pixel_size_from_line(line, result, "50"), (PixelSize{0.25, 0.5, "mm"}));
  for (const char* text : {"", "0 um", "-3 um", "2,5 mm", "5 px", "nan um"})
    EXPECT_THROW(compute_pixel_size_from_line(line, result, text), Error) << text;
}

TEST_F(ImageEditing, ALevelKeepsTheMethodWhenDraggedAndIsFixedWhenTyped) {
  open_scene({"auto foreground=dark"});
  Step threshold = get_preview()->get_steps().front();
  const double method_level = *get_threshold_level(threshold, {}, *get_preview()).value;
  drag_threshold_level(threshold, {}, method_level + 40, *get_preview());
  EXPECT_EQ(threshold, parse_step("auto foreground=dark offset=40"));
  EXPECT_THROW(type_threshold_level(threshold, "high", *get_preview()), RecipeError);
  EXPECT_FALSE(is_manual_threshold(threshold));
  type_threshold_level(threshold, "2000", *get_preview());
  EXPECT_EQ(threshold, parse_step("threshold high=2000"));
  swap_manual_side(threshold, /*is_integer=*/true);
  EXPECT_EQ(threshold, parse_step("threshold low=2001"));
  swap_manual_side(threshold, /*is_integer=*/true);
  EXPECT_EQ(threshold, parse_step("threshold high=2000"));
}

TEST(StepSearch, KnowsTheNamesOfOtherPrograms) {
  for (const auto& [query, id] : {std::pair{"adaptive", "local-mean"},
                                  {"Rolling ball", "subtract-background"},
                                  {"despeckle", "median"},
                                  {"Analyze Particles", "keep"},
                                  {"deskew", "rotate"}}) {
    ASSERT_FALSE(search_steps(query).empty()) << query;
    EXPECT_EQ(get_step_info(search_steps(query).front()).id, id);
  }
}

TEST(Clipboard, ListsLocalPathsOnly) {
  EXPECT_THAT(parse_path_list("copy\r\nfile:///a%20b/c%25.png\r\n# /comment\nhttps://example.org/d.png\n/e f.tif\n"),
              ElementsAre("/a b/c%.png", "/e f.tif"));
}

TEST(OverlayColour, AvoidsTheImagesHues) {
  EXPECT_EQ(choose_contrasting_colour(std::array{0x000000, 0x808080}), contrasting_colours[0]);
  EXPECT_EQ(choose_contrasting_colour(std::array{0xC08030, 0x808080}), contrasting_colours[1]);
  EXPECT_EQ(choose_contrasting_colour(std::array{0xC08030, 0x3080C0}), contrasting_colours[2]);
}

TEST(ColumnStatistics, SkipMissingValues) {
  const ColumnStatistics statistics = compute_column_statistics(std::array<double, 4>{1, NAN, 2, 6});
  EXPECT_THAT(
      (std::array{statistics.mean, statistics.deviation, statistics.minimum, statistics.maximum, statistics.total}),
      ElementsAre(3, std::sqrt(7), 1, 6, 9));
  EXPECT_TRUE(std::isnan(compute_column_statistics(std::array{4.0}).deviation));
}

}  // namespace
}  // namespace limen::gui
