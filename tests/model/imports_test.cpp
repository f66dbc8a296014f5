#include "app/model/session/imports.hpp"

#include <fstream>

#include "app/io/label_path.hpp"
#include "app/model/editing/region_shape.hpp"
#include "app/model/sheet/batch_export.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

class Imports : public SessionTest {
 protected:
  /// The region spans the first `disc_count` discs.
  std::filesystem::path write_region(const std::string& name, int disc_count) const {
    std::ofstream(get_path(name)) << std::format(
        R"({{"type":"Polygon","coordinates":[[[0,0],[{0},0],[{0},200],[0,200]]]}})",
        scene::get_disc_x(disc_count) - 32);
    return get_path(name);
  }

  /// Vertical stripes.
  std::filesystem::path write_labels(int stripe_width) const {
    std::ofstream file(get_path("discs_masks.pgm"));
    file << std::format("P2 {} {} 255\n", scene::size.width, scene::size.height);
    for (size_t index = 0; index < scene::size.get_area(); ++index)
      file << 1 + index % scene::size.width / stripe_width << ' ';
    return get_path("discs_masks.pgm");
  }

  void open_files(std::vector<std::filesystem::path> paths) {
    session->loader.open_paths(std::move(paths));
    wait_until_idle();
  }
};

TEST_F(Imports, RegionsGoToTheCurrentImageOnce) {
  open_files({write_region("r.geojson", 2)});
  EXPECT_TRUE(session->notices.get_notices().back().text.contains("Open their image first"));
  open_scene({"threshold low=1000"});
  for (int repeat = 0; repeat < 2; ++repeat) open_files({get_path("r.geojson")});
  EXPECT_EQ(get_document().get_steps().get_entries().size(), 2U);
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(Imports, RegionsThatComeWithImagesGoToTheirNamesakes) {
  open_files({scene::write_image(get_path("a1.pgm")), scene::write_image(get_path("a10.pgm")),
              write_region("a10.geojson", 3), write_region("a1.geojson", 1)});
  EXPECT_EQ(get_object_count(), 1U);
  session->documents.select_document(1);
  wait_until_idle();
  EXPECT_EQ(get_object_count(), 3U);
}

TEST_F(Imports, LabelImageBecomesALayerThatFollowsTheFileAndIsNotOverwritten) {
  open_scene();
  add_label_layer(get_document(), write_labels(100), session->notices);
  wait_until_idle();
  EXPECT_EQ(format_step(get_document().get_steps().get_enabled_steps().back()), "import-labels file={name}_masks.pgm");
  EXPECT_EQ(get_object_count(), 5U);

  write_labels(10);
  Evaluator evaluator;
  EvaluationRequest request = session->previews.make_current_request();
  const Evaluation first = evaluator.evaluate_plane(request);
  EXPECT_EQ(first.layers[1].get_last_result().mask.get_label_map().count, 43U);
  EXPECT_TRUE(evaluator.evaluate_plane(request).layers[1].step_timings[0].is_cached);
  write_labels(300);
  EXPECT_EQ(evaluator.evaluate_plane(request).layers[1].get_last_result().mask.get_label_map().count, 2U);

  session->saver.start_save({get_save_kind("objects"), request}, get_path("discs_masks.pgm"));
  wait_until_idle();
  EXPECT_TRUE(session->notices.get_notices().back().text.contains("is an input"));
}

TEST_F(Imports, ExportAllWritesEachFormatOfOutlines) {
  open_scene();
  const std::array jobs{ExportJob{session->previews.make_current_request()}};
  session->saver.start_batch_export(make_export_request(jobs, {"outlines", "rois", "trace"}, get_path("out")));
  wait_until_idle();
  for (const char* name : {"discs-outlines.geojson", "discs-rois.zip", "discs-trace.svg"})
    EXPECT_TRUE(exists(get_path("out") / name)) << name;
}

TEST(LabelPattern, ReplacesOnlyTheImagesWholeName) {
  EXPECT_EQ(make_label_pattern("/data/images/1_cp_masks.png", "/data/images/1.tif"), "{name}_cp_masks.png");
  EXPECT_EQ(make_label_pattern("/data/masks/mask_a.png", "/data/images/a.tif"), "../masks/mask_{name}.png");
  EXPECT_EQ(make_label_pattern("/other/labels.png", "/data/images/a.tif"), "/other/labels.png");
  EXPECT_EQ(expand_label_path("{x}/{Name}.png", "in/{name}.tif"), "in/{x}/{name}.png");
}

TEST(RegionRings, DraggingAVertexOfAHoleKeepsTheOtherFractions) {
  const Step polygon = parse_step("polygon points=0.5,0;9,0;9,9/5,1;8,1;8,4");
  const Step dragged = drag_control_point(polygon, {20, 20}, {ControlPoint::Kind::corner, 4, {8, 1}}, {7.2, 2.1});
  EXPECT_EQ(format_step(dragged), "polygon points=0.5,0;9,0;9,9/5,1;7,2;8,4 mode=include");
}

}  // namespace
}  // namespace limen::gui
