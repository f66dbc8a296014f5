#include <gmock/gmock.h>

#include <ranges>
#include <thread>

#include "app/model/editing/transactions.hpp"
#include "app/model/preview/preview_queries.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// On the disc scene, the layers have 6, 6 and 2 objects.
Recipe make_layered_recipe() {
  return Recipe(std::vector<Layer>{
      {"cells", parse_steps({"threshold low=1000"})},
      {"ring", parse_steps({"copy-layer layer=cells", "expand-labels distance=3", "subtract-layer layer=cells"})},
      {"spots", parse_steps({"threshold low=3000", "assign-parent layer=cells"})}});
}

std::vector<std::string> get_layer_names(const LayerList& layers) {
  return {std::from_range, layers.get_layers() | std::views::transform(&LayerEntry::name)};
}

TEST(LayerList, RenameUpdatesEnabledAndDisabledReferences) {
  LayerList layers(make_layered_recipe());
  layers.get_layers()[2].steps.get_entries()[1].is_enabled = false;
  layers.rename_layer(0, "nuclei");
  EXPECT_NO_THROW(check_recipe(layers.make_recipe()));
  EXPECT_EQ(find_role_field(layers.get_layers()[2].steps.get_entries()[1].filter, Role::layer)->text, "nuclei");
}

TEST(LayerList, InvalidEditChangesNothing) {
  LayerList layers(make_layered_recipe());
  const LayerList original = layers;
  for (const char* name : {"", "RING", "a/b", "%s", "two words"}) {
    EXPECT_THROW(layers.rename_layer(0, name), RecipeError) << name;
  }
  EXPECT_THAT([&] { layers.remove_layer(0); }, ThrowsMessage<RecipeError>(HasSubstr("'ring' reads it")));
  EXPECT_THAT([&] { layers.swap_with_next(0); }, ThrowsMessage<RecipeError>(HasSubstr("'ring' reads 'cells'")));
  EXPECT_TRUE(layers == original);
  EXPECT_THROW(LayerList().remove_layer(0), RecipeError);
}

TEST(LayerList, SelectionFollowsItsLayer) {
  LayerList layers(make_layered_recipe());
  layers.select_layer(2);
  layers.swap_with_next(1);
  EXPECT_THAT(get_layer_names(layers), ElementsAre("cells", "spots", "ring"));
  EXPECT_EQ(layers.get_selected_layer().name, "spots");
  layers.remove_layer(2);
  EXPECT_EQ(layers.get_selected_layer().name, "spots");
  layers.get_layers()[0].is_visible = false;
  layers.remove_layer(1);
  EXPECT_TRUE(layers.get_selected_layer().is_visible) << "an only layer cannot be hidden";
}

TEST(LayerList, NewLayersGetDistinctNamesAndColoursUpToTheLimit) {
  LayerList layers(make_layered_recipe());
  layers.remove_layer(1);
  layers.rename_layer(1, "layer3");
  layers.add_layer({});
  EXPECT_EQ(layers.get_selected_layer().name, "layer4");
  EXPECT_EQ(layers.get_selected_layer().colour_index, 1);
  while (layers.get_layer_count() < max_layer_count) layers.add_layer({});
  EXPECT_THROW(layers.add_layer({}), RecipeError);
}

TEST(LayerList, NewStepReadsNearestEarlierLayerWithObjects) {
  LayerList layers(make_layered_recipe());
  EXPECT_THROW(layers.bind_nearest_input(make_step("assign-parent")), RecipeError);
  layers.add_layer({});
  layers.add_layer({});
  EXPECT_EQ(find_role_field(layers.bind_nearest_input(make_step("copy-layer")), Role::layer)->text, "spots");
}

TEST(LayerList, CopyOfGrownCellsSubtractsTheirSeeds) {
  LayerList layers(Recipe(
      {{"nuclei", {parse_step("auto")}}, {"cells", {parse_step("auto"), parse_step("grow-cells layer=nuclei")}}}));
  layers.add_layer({});
  layers.get_selected_layer().steps.set_step(layers.bind_nearest_input(make_step("copy-layer")));
  layers.get_selected_layer().steps.set_step(layers.bind_nearest_input(make_step("subtract-layer")));
  EXPECT_TRUE(layers.make_recipe().layers[2].steps ==
              (Steps{parse_step("copy-layer layer=cells"), parse_step("subtract-layer layer=nuclei")}));
}

TEST(LayerList, NewStepSkipsCopiesAndSurvivesAPreset) {
  LayerList layers(Recipe({{"nuclei", {parse_step("auto")}}, {"ring", {parse_step("copy-layer layer=nuclei")}}}));
  layers.add_layer(make_default_steps());
  layers.get_selected_layer().steps.set_step(layers.bind_nearest_input(make_step("assign-parent")));
  layers.apply_preset(Steps{parse_step("blobs")});
  EXPECT_TRUE(layers.make_recipe().layers[2].steps ==
              (Steps{parse_step("blobs"), parse_step("assign-parent layer=nuclei")}));
}

TEST(LayerList, PresetReplacesOnlyTheSelectedLayerUnlessItHasSeveral) {
  LayerList layers(make_layered_recipe());
  layers.apply_preset(parse_steps({"auto"}));
  EXPECT_EQ(layers.make_recipe().layers[0], (Layer{"cells", parse_steps({"auto"})}));
  EXPECT_EQ(layers.make_recipe().layers[1], make_layered_recipe().layers[1]);
  LayerList single_layer;
  single_layer.apply_preset(make_layered_recipe());
  EXPECT_EQ(single_layer.make_recipe(), make_layered_recipe());
}

TEST(StoredLayers, RoundTripAndRejectInvalidLists) {
  LayerList layers(make_layered_recipe());
  layers.select_layer(1);
  layers.get_layers()[2].is_visible = false;
  layers.get_layers()[2].colour_index = 5;
  layers.get_layers()[1].steps.get_entries()[2].is_enabled = false;
  for (StepEntry& entry : layers.get_selected_layer().steps.get_entries()) entry.filter = add_pixel_units(entry.filter);
  const std::string text = format_snapshot({{{{"a.png"}, 0, std::make_shared<const Edits>(Edits{layers})}}});
  EXPECT_THAT(text, HasSubstr(R"("limen_work":2)"));
  EXPECT_TRUE(parse_snapshot(text)->images.at(0).edits->layers == layers);

  for (const auto& [valid, invalid] : {std::pair<std::string, std::string>{R"("name":"ring")", R"("name":"cells")"},
                                       {R"("name":"ring")", R"("name":"../x")"},
                                       {R"("selected_layer":1)", R"("selected_layer":3)"},
                                       {R"("colour":5)", R"("colour":-1)"}}) {
    EXPECT_THROW(parse_snapshot(std::string(text).replace(text.find(valid), valid.size(), invalid)), Error) << invalid;
  }
}

TEST(StoredLayers, Version1BecomesOneLayer) {
  const SessionSnapshot snapshot =
      *parse_snapshot(R"({"limen_work": 1, "current": 0, "images": [{"path": "a", "plane": 0, "steps": [
      {"step": "threshold low=5", "on": true}, {"step": "fill-holes", "on": false}]}]})");
  const Edits& edits = *snapshot.images.at(0).edits;
  EXPECT_EQ(edits.layers.make_recipe(), Recipe(parse_steps({"threshold low=5"})));
  EXPECT_EQ(edits.get_steps().get_entries().size(), 2U);
}

class LayersTest : public SessionTest {
 protected:
  void SetUp() override {
    start_session();
    write_recipe(get_path("recipe.json"), make_layered_recipe());
    session->loader.open_paths({scene::write_image(get_path("discs.pgm")), get_path("recipe.json")});
    wait_until_idle();
  }

  void select_layer(size_t index) {
    get_document().layers.select_layer(index);
    wait_until_idle();
  }

  /// Changes if the layer's last step is computed again.
  const void* get_mask_address(size_t layer_index) {
    return get_preview()->evaluation.layers[layer_index].get_last_result().mask.get_bits().get_view().data;
  }
};

TEST_F(LayersTest, EditRecomputesOnlyDependentLayers) {
  const Preview original = *get_preview();
  const std::array addresses{get_mask_address(0), get_mask_address(1), get_mask_address(2)};
  select_layer(2);
  EXPECT_EQ(get_object_count(), 2U);
  EXPECT_EQ(get_mask_address(2), addresses[2]);
  set_steps({"threshold low=2000", "assign-parent layer=cells"});
  EXPECT_EQ(get_object_count(), 4U);
  EXPECT_EQ(get_mask_address(0), addresses[0]);
  EXPECT_EQ(get_mask_address(1), addresses[1]);
  const StepTiming timing = get_preview()->evaluation.layers[1].step_timings.at(0);
  EXPECT_TRUE(timing.is_cached);
  EXPECT_EQ(timing.milliseconds, original.evaluation.layers[1].step_timings.at(0).milliseconds);
  EXPECT_GT(get_preview()->get_step_milliseconds(0), 0);

  select_layer(0);
  set_steps({"threshold low=3000"});
  select_layer(1);
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(LayersTest, FailedLayerLeavesIndependentLayersComplete) {
  select_layer(1);
  set_steps({"copy-layer layer=spots"});
  EXPECT_THAT(get_preview()->error, HasSubstr("later layer"));
  select_layer(2);
  EXPECT_EQ(get_preview()->outcome, Preview::Outcome::completed);
  EXPECT_THAT(get_preview()->layer_errors, ElementsAre("", HasSubstr("later layer"), ""));
}

TEST_F(LayersTest, SelectingALayerIsNotAnEdit) {
  Document& document = get_document();
  document.history.record_edits(document);
  document.layers.select_layer(1);
  document.layers.get_selected_layer().is_visible = false;
  document.history.undo_edit(document);
  EXPECT_EQ(document.layers.get_selected_index(), 1U);
  document.layers.select_layer(0);
  document.history.redo_edit(document);
  EXPECT_FALSE(document.layers.get_layers()[1].is_visible);
}

TEST_F(LayersTest, UndoAndRedoCoverEveryLayerEdit) {
  LayerList& layers = get_document().layers;
  const std::vector<std::function<void()>> edits{[&] { layers.add_layer(make_default_steps()); },
                                                 [&] { layers.rename_layer(0, "nuclei"); },
                                                 [&] { layers.swap_with_next(2); },
                                                 [&] { layers.get_layers()[1].is_visible = false; },
                                                 [&] { layers.get_layers()[1].colour_index = 7; },
                                                 [&] { layers.remove_layer(1); }};
  std::vector<LayerList> states{layers};
  for (const auto& apply_edit : edits) {
    apply_edit();
    get_document().history.record_edits(get_document());
    states.push_back(layers);
  }
  for (size_t i = edits.size(); i-- > 0;) {
    undo_transaction(session->documents, session->notices);
    EXPECT_TRUE(layers == states[i]) << i;
  }
  for (size_t i = 1; i < states.size(); ++i) {
    redo_transaction(session->documents, session->notices);
    EXPECT_TRUE(layers == states[i]) << i;
  }
}

TEST_F(LayersTest, QueriesFollowTheSelectedLayerWithOrWithoutThreshold) {
  PreviewQueries queries(*session);
  const auto read_column = [&](std::string_view name) {
    wait_until_idle([&] { return queries.request_table({}).is_current; });
    const std::span<const MeasurementColumn> columns = queries.request_table({})->get_columns();
    const auto column = std::ranges::find(columns, name, &MeasurementColumn::name);
    return column == columns.end() ? std::vector<double>() : column->values;
  };
  EXPECT_THAT(read_column("spots_count"), ElementsAre(0, 0, 0, 0, 1, 1));
  select_layer(2);
  EXPECT_THAT(read_column("parent"), ElementsAre(5, 6));
  wait_until_idle([&] { return !queries.request_sensitivity().progress; });
  EXPECT_EQ(queries.request_sensitivity()->maximum.object_count, 2U);
  set_steps({"threshold low=2000", "assign-parent layer=cells"});
  select_layer(0);
  EXPECT_THAT(read_column("spots_count"), ElementsAre(0, 0, 1, 1, 1, 1)) << "the parent's own mask is unchanged";

  select_layer(1);
  EXPECT_FALSE(queries.request_sensitivity());
  EXPECT_FALSE(queries.request_sweep(0, 65535));
}

TEST_F(LayersTest, FittingKeepsALayerWithoutThresholdThatMatchesTheExamples) {
  select_layer(1);
  const auto x = float(scene::get_disc_x(2));
  get_document().strokes = {{true, 0, 0.8F, {{x, scene::disc_y + scene::disc_radius + 2}}},
                            {false, 0, 3, {{x, scene::disc_y}}},
                            {false, 0, 3, {{5, 5}}}};
  PreviewQueries queries(*session);
  queries.start_fitting();
  wait_until_idle([&] {
    queries.begin_frame();
    queries.end_frame();
    return !queries.is_busy();
  });
  EXPECT_THAT(queries.get_fit_description(), HasSubstr("Nothing fits"));
}

TEST_F(LayersTest, SavesTheSelectedLayerAndRestoresAllLayersFromIt) {
  const SaveRequest request{
      .kind = get_save_kinds().front(), .evaluation = session->previews.make_current_request(), .layer_index = 2};
  session->saver.start_save(request, get_path("mask.png"));
  wait_until_idle();
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("mask.png"), 3000), 0);

  start_session();
  session->loader.open_paths({get_path("mask.png")}, /*restores_provenance=*/true);
  wait_until_idle();
  EXPECT_THAT(get_layer_names(get_document().layers), ElementsAre("cells", "ring", "spots"));
  EXPECT_EQ(get_document().layers.get_selected_layer().name, "spots");
}

TEST_F(LayersTest, SheetShowsTheSelectedLayerAndExportsAll) {
  session->loader.open_paths({scene::write_image(get_path("other.pgm"))});
  wait_until_idle();
  get_document().set_layers(LayerList(parse_steps({"rectangle width=330", "auto"})));
  session->documents.select_document(0);
  select_layer(2);
  copy_steps_to_all(session->documents, session->notices);

  BatchGrid sheet(session->documents, session->compute, session->scheduler);
  sheet.show_grid();
  for (sheet.update_tiles(0, 2, {50, 50}, false); sheet.is_busy(); sheet.update_tiles(0, 2, {50, 50}, false)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(sheet.get_tiles()[0].result->counts->object_count, 2U);
  EXPECT_EQ(sheet.get_tiles()[1].result->counts->object_count, 1U) << "its region applies to each layer";

  session->saver.start_batch_export(
      make_export_request(sheet.make_export_jobs(), {"mask", "objects"}, get_path("results")));
  wait_until_idle();
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("results/discs-cells-mask.png"), 1000), 0);
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("results/discs-spots-mask.png"), 3000), 0);
  EXPECT_TRUE(exists(get_path("results/other-ring-mask.png")));
  EXPECT_TRUE(exists(get_path("results/ring-objects.csv")));
}

}  // namespace
}  // namespace limen::gui
