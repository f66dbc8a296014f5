#include <gmock/gmock.h>

#include "app/model/editing/class_limits.hpp"
#include "app/model/editing/correction_edits.hpp"
#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/transactions.hpp"
#include "app/model/sheet/batch_export.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "tests/model/session_fixture.hpp"

// Manual corrections and classes in the window's model.
namespace limen::gui {
namespace {

using testing::HasSubstr;
using testing::Not;

class CorrectedImage : public SessionTest {
 protected:
  /// Two copies of the scene, with the first disc of the first one deleted.
  void open_corrected_scenes() {
    session->loader.open_paths({scene::write_image(get_path("a.pgm")), scene::write_image(get_path("b.pgm"))});
    wait_until_idle();
    set_steps({"threshold low=1000"});
    delete_object({scene::get_disc_x(0), scene::disc_y});
  }

  void delete_object(Point position) {
    add_correction(get_document().get_steps(), {CorrectionKind::remove, {position}},
                   get_preview()->final_result.get_warp());
    get_document().history.record_edits(get_document());
    wait_until_idle();
  }

  uint32_t count_objects_of_image(size_t index) {
    session->documents.select_document(index);
    wait_until_idle();
    return get_object_count();
  }

  void save_result(std::string_view kind, const std::string& name) {
    session->saver.start_save({get_save_kind(kind), session->previews.make_current_request()}, get_path(name));
    wait_until_idle();
  }
};

TEST_F(CorrectedImage, CorrectionsSurviveGeometryAndPresetsAndCanBeUndone) {
  open_corrected_scenes();
  flip_document(get_document(), false);
  wait_until_idle();
  delete_object({scene::size.width - scene::get_disc_x(1), scene::disc_y});
  EXPECT_EQ(get_object_count(), 4U);
  undo_transaction(session->documents, session->notices);
  EXPECT_EQ(count_objects_of_image(0), 5U);
  for (const Recipe& preset :
       {find_preset("nuclei")->recipe, Recipe(std::vector<Layer>{{"first", parse_steps({"threshold low=1000"})},
                                                                 {"second", parse_steps({"threshold low=1000"})}})}) {
    get_document().layers.apply_preset(preset);
    EXPECT_EQ(count_objects_of_image(0), 5U);
  }
  EXPECT_EQ(get_preview()->evaluation.layers[1].get_last_result().mask.get_label_map().count, 6U);
}

TEST_F(CorrectedImage, EachImageKeepsItsOwnCorrectionsInCopiesAndExports) {
  open_corrected_scenes();
  for (const size_t source_index : {0, 1}) {
    session->documents.select_document(source_index);
    copy_steps_to_all(session->documents, session->notices, SpatialPolicy::copy_source);
    EXPECT_EQ(count_objects_of_image(0), 5U);
    EXPECT_EQ(count_objects_of_image(1), 6U);
  }
  BatchGrid grid(session->documents, session->compute, session->scheduler);
  grid.show_grid();
  session->saver.start_batch_export(make_export_request(grid.make_export_jobs(), {"summary"}, get_path("out")));
  wait_until_idle();
  std::ifstream summary(get_path("out/summary.csv"));
  std::string header;
  std::string first_row;
  std::string second_row;
  std::getline(std::getline(std::getline(summary, header), first_row), second_row);
  EXPECT_THAT(header, testing::EndsWith(",corrections"));
  EXPECT_THAT(first_row, testing::EndsWith(",5,5,1"));
  EXPECT_THAT(second_row, testing::EndsWith(",6,6,"));
}

TEST_F(CorrectedImage, RecipesCarryNoCorrectionsButAnExportedMaskRestoresThem) {
  open_corrected_scenes();
  save_result("recipe", "recipe.json");
  EXPECT_THAT(format_recipe(read_recipe(get_path("recipe.json"))), Not(HasSubstr("corrections")));
  save_result("mask", "mask.png");
  session->loader.open_paths({get_path("recipe.json")});
  EXPECT_EQ(count_objects_of_image(0), 5U);

  start_session();
  session->loader.open_paths({get_path("mask.png")});
  EXPECT_EQ(count_objects_of_image(0), 5U);
  session->loader.open_paths({get_path("b.pgm")});
  wait_until_idle();
  EXPECT_EQ(count_objects_of_image(1), 6U);
}

TEST_F(CorrectedImage, AFaultyFormulaLeavesTheOtherColumnsAndClasses) {
  session->previews.set_requested_outputs({.includes_measurements = true});
  open_scene({"threshold low=1000", "derive-column formula=aera", "classify column=mean min=2500"});
  const TablePreview& table = get_preview()->table;
  EXPECT_THAT(table.rules.at(0).error, HasSubstr("did you mean 'area'"));
  EXPECT_EQ(table.rules.at(1).totals.object_count, 3U);
  EXPECT_EQ(get_preview()->measurements->columns.back().name, "positive");
  EXPECT_TRUE(table.rules[1].members.fetch_bit(scene::get_disc_x(3), scene::disc_y));
  EXPECT_TRUE(table.unclassified.fetch_bit(scene::get_disc_x(2), scene::disc_y));
}

TEST_F(CorrectedImage, TheColumnsOfAStainKeepTheirHeadings) {
  std::ofstream(get_path("slide.ppm")) << "P3 2 1 255  255 255 255  120 60 30\n";
  session->previews.set_requested_outputs({.includes_measurements = true});
  session->loader.open_paths({get_path("slide.ppm")});
  wait_until_idle();
  set_steps({"separate-stain", "threshold low=0.3"});
  const ObjectTable table{0, get_preview()->measurements};
  const size_t index = table.find_column(Measure::minimum);
  EXPECT_EQ(table.get_columns()[index].name, "minimum_1");
  EXPECT_EQ(format_column_heading(*table.measurements, index - 1, {}), "Mean dab");
  EXPECT_EQ(make_limit_step(table.measurements->measures[index - 1]), parse_step("keep measure=mean"));
}

TEST(LayerReferences, FormulasFollowARenamedLayerAndPreventItsRemoval) {
  LayerList layers(Recipe(std::vector<Layer>{
      {"nuclei", parse_steps({"auto", "derive-column formula=Ring.area / ring_count + ringlet.area + ring_x",
                              "classify column=ring_area_total"})},
      {"ring", parse_steps({"copy-layer layer=nuclei", "corrections edits=delete 1,1"})}}));
  const LayerList original = layers;
  layers.rename_layer(1, "outer-ring");
  const Steps steps = layers.make_recipe().layers[0].steps;
  EXPECT_EQ(find_role_field(steps[1], Role::formula)->text,
            "outer_ring.area / outer_ring_count + ringlet.area + ring_x");
  EXPECT_EQ(find_role_field(steps[2], Role::column)->text, "outer_ring_area_total");
  EXPECT_THROW(layers.remove_layer(1), RecipeError);
  EXPECT_EQ(transfer_layers(layers, original).make_recipe().layers[1].steps.size(), 2U);
}

TEST(SharedRegions, AnEditReachesTheLayersThatHadTheSameRegions) {
  LayerList layers(Recipe(std::vector<Layer>{
      {"a", parse_steps({"flip", "auto"})}, {"b", parse_steps({"auto"})}, {"c", parse_steps({"ellipse", "auto"})}}));
  layers.select_layer(1);
  {
    const SharedRegionScope scope(layers);
    layers.get_selected_layer().steps.add_step(parse_step("rectangle width=5"));
  }
  layers.add_layer(parse_steps({"auto"}));
  const Recipe recipe = layers.make_recipe();
  EXPECT_EQ(recipe.layers[0].steps, parse_steps({"flip", "rectangle width=5", "auto"}));
  EXPECT_EQ(recipe.layers[2].steps, parse_steps({"ellipse", "auto"}));
  EXPECT_EQ(recipe.layers[3].steps, parse_steps({"rectangle width=5", "auto"}));
}

TEST_F(CorrectedImage, ClassLimitsAreEditedInTheUnitOfTheirColumn) {
  open_scene({"threshold low=1000", "classify column=area min=100px max=900 column2=mean min2=5"});
  get_document().set_pixel_size_override(PixelSize{0.5, 0.5, "µm"});
  wait_until_idle();
  Step step = convert_to_column_units(get_preview()->get_steps()[1], get_preview()->table, get_document().get_scale());
  EXPECT_EQ(format_step(step), "classify name=positive column=area min=25um2 max=900um2 column2=mean min2=5 max2=none");
  set_limit_column(step, "column", "solidity");
  EXPECT_EQ(format_step(make_name_unique(step, get_document().get_steps())),
            "classify name=positive_2 column=solidity min=none max=none column2=mean min2=5 max2=none");
}

}  // namespace
}  // namespace limen::gui
