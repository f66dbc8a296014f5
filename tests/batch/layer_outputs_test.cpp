// Recipes with several layers, from the command line to the files.

#include "app/batch/command_text.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "tests/batch/batch_test.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::Key;
using ::testing::Not;

class LayerOutputs : public BatchTest {
 protected:
  /// In each input, `cells` has objects of 3 and 1 pixels, and `spots` one of 1 pixel within the first.
  LayerOutputs() {
    write_recipe(get_test_path("layers.json"), recipe);
    for (const std::string name : {"a", "b", "c"})
      write_test_file("in/" + name + ".pgm", "P2 5 1 255  100 200 100 0 100\n");
  }

  int run_layers(const std::string& arguments) const {
    return run_shell_script("limen run --recipe layers.json " + arguments + " >stdout 2>stderr");
  }
  std::string read_file(std::string_view name) const { return read_file_bytes(get_test_path(name)); }

  const Recipe recipe{
      std::vector<Layer>{{"cells", {parse_step("threshold low=50")}}, {"spots", {parse_step("threshold low=150")}}}};
};

TEST_F(LayerOutputs, PlaceholderGivesEachLayerItsOwnFiles) {
  ASSERT_EQ(
      run_layers("in/a.pgm in/b.pgm --columns area --table 'out/{layer}/t.csv' --summary 'out/{layer}/{name}.csv' "
                 "--mask 'out/{layer}/{name}.png'"),
      0);
  EXPECT_THAT(read_directory_snapshot("out/spots"),
              ElementsAre(Key("a.csv"), Key("a.png"), Key("b.csv"), Key("b.png"), Key("t.csv")));
  EXPECT_EQ(read_file("out/spots/t.csv"), "file,plane,unit,object,area\nin/a.pgm,1,px,1,1\nin/b.pgm,1,px,1,1\n");
  EXPECT_THAT(read_file("out/cells/a.csv"), Not(HasSubstr("layer")));
  for (const auto& [name, first_pixel] : {std::pair("cells", 255), {"spots", 0}}) {
    const ImageFile mask(get_test_path("out") / name / "a.png");
    EXPECT_THAT(get_first_pixels(mask.decode_plane(0)), ElementsAre(first_pixel));
    EXPECT_EQ(read_provenance(mask)->layer_name, name);
    EXPECT_TRUE(read_recipe(mask.get_path()) == recipe);
  }
}

TEST_F(LayerOutputs, WithoutPlaceholderTablesGainAColumnAndImagesAreRefused) {
  ASSERT_EQ(run_layers("in/a.pgm --columns area --table t.csv --summary s.csv --sensitivity"), 0);
  EXPECT_EQ(
      read_file("t.csv"),
      "file,plane,layer,unit,object,area\nin/a.pgm,1,cells,px,1,3\nin/a.pgm,1,cells,px,2,1\nin/a.pgm,1,spots,px,1,1\n");
  EXPECT_THAT(read_file("s.csv"),
              ::testing::MatchesRegex("file,plane,layer,width.*objects_max\n"
                                      "in/a.pgm,1,cells,5,1,px,1,1,50,.*\nin/a.pgm,1,spots,5,1,px,1,1,150,.*"));
  EXPECT_EQ(run_layers("in/a.pgm --mask m.png"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("put {layer} in the path"));
}

TEST_F(LayerOutputs, AStepMayNameItsLayer) {
  ASSERT_EQ(run_layers("in/a.pgm --step 'Cells: keep min=2'"), 0);
  EXPECT_THAT(read_file("stdout"), HasSubstr("layer cells: threshold 50, foreground 60.00%, objects 1\n"));
  EXPECT_EQ(run_layers("in/a.pgm --step 'cels: keep min=2'"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("did you mean 'cells'?"));
}

TEST_F(LayerOutputs, PrintedResultsNameTheLayer) {
  ASSERT_EQ(run_layers("in/a.pgm"), 0);
  EXPECT_EQ(read_file("stdout"),
            "in/a.pgm, layer cells: threshold 50, foreground 80.00%, objects 2\n"
            "in/a.pgm, layer spots: threshold 150, foreground 20.00%, objects 1\n");
  ASSERT_EQ(run_layers("in/a.pgm --json"), 0);
  EXPECT_THAT(read_file("stdout"), EndsWith(",\"layer\":\"spots\"}\n"));
}

TEST_F(LayerOutputs, StepOptionGoesToTheLastLayerAndARegionToAll) {
  ASSERT_EQ(run_layers("in/a.pgm --step 'keep min=2px' --step 'polygon points=0,-1;3,-1;3,2;0,2'"), 0);
  EXPECT_THAT(read_file("stdout"), ::testing::MatchesRegex(".*cells.*100.00%, objects 1\n.*spots.*objects 0\n"));
  EXPECT_EQ(run_layers("in/a.pgm --step auto"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("layer 'spots': step 2"));
}

TEST_F(LayerOutputs, ChannelOptionAppliesToLayersWithoutAChannelStep) {
  write_test_file("rgb.ppm", "P3 3 1 255  200 0 0  0 0 0  200 200 0\n");
  Recipe edited = recipe;
  edited.layers[0].steps.insert(edited.layers[0].steps.begin(), parse_step("channel number=1"));
  write_recipe(get_test_path("layers.json"), edited);
  ASSERT_EQ(run_layers("rgb.ppm --channel 2 --json --mask '{layer}.png'"), 0);
  EXPECT_THAT(read_file("stdout"), ::testing::MatchesRegex(".*\"objects\":2.*\n.*\"objects\":1.*"));

  edited.layers[1].steps.insert(edited.layers[1].steps.begin(), parse_step("channel number=2"));
  EXPECT_TRUE(read_recipe(get_test_path("spots.png")) == edited);
  write_recipe(get_test_path("layers.json"), edited);
  EXPECT_EQ(run_layers("rgb.ppm --channel 2"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("--channel would have no effect"));
}

TEST_F(LayerOutputs, ResumeRestoresEachLayersRowsAndChecksEachImage) {
  batch::Request request = make_batch_request({get_test_path("in/a.pgm"), get_test_path("in/b.pgm")}, "fresh");
  request.evaluation.recipe = recipe;
  request.images = {{OutputKind::mask, "{name}-{layer}.png"}};
  request.tables = {{TableKind::objects, "{layer}.csv"}, {TableKind::summary, "{name}-{layer}.csv"}};
  batch::Batch(request).process_files();

  request.output_directory = get_test_path("out");
  const auto interrupt_run = [](const batch::BatchProgress& progress) {
    if (progress.finished_count == progress.file_count) throw Error("interrupted");
  };
  EXPECT_THROW(batch::Batch(request).process_files({.on_progress = interrupt_run}), Error);
  remove(get_test_path("out/b-spots.png"));
  request.resume = true;
  EXPECT_EQ(batch::Batch(request).process_files().resumed_count, 1);
  EXPECT_EQ(read_directory_snapshot("out"), read_directory_snapshot("fresh"));

  rename(get_test_path("out/a-cells.png"), get_test_path("out/a-spots.png"));
  EXPECT_THROW(batch::Batch{request}, OutputExistsError);
}

TEST_F(LayerOutputs, ShardsMergeLayerByLayer) {
  ASSERT_EQ(run_layers("in --table 'whole/{layer}.csv' --summary whole/summary.csv"), 0);
  // With four shards for three inputs, one has only headers.
  for (int shard = 1; shard <= 4; ++shard) {
    ASSERT_EQ(run_layers(std::format("in --shard {}/4 --table 't/{{layer}}-{{shard}}.csv' --summary 's/{{shard}}.csv'",
                                     shard)),
              0);
  }
  ASSERT_EQ(run_shell_script(
                "limen merge t/*.csv --output 'out/{layer}.csv' && limen merge s/*.csv --output out/summary.csv"),
            0);
  EXPECT_EQ(read_directory_snapshot("out"), read_directory_snapshot("whole"));
  EXPECT_EQ(run_shell_script("limen merge t/spots-*.csv --output spots.csv && cmp spots.csv whole/spots.csv"), 0);

  for (const auto& [arguments, message] :
       {std::pair("t/*.csv --output x.csv", "different layers"),
        {"s/*.csv --output 'x{layer}.csv'", "without {layer}"},
        {"t/cells-*.csv t/spots-[124].csv --output 'x{layer}.csv'", "layer 'spots': shard 3/4 is missing"}}) {
    EXPECT_EQ(run_shell_script(std::format("limen merge {} 2>stderr", arguments)), 2);
    EXPECT_THAT(read_file("stderr"), HasSubstr(message));
  }
  EXPECT_THAT(list_test_files(), Not(::testing::Contains(::testing::StartsWith("x"))));
}

TEST_F(LayerOutputs, ChildColumnsAreConvertedToTheTablesUnit) {
  Recipe related = recipe;
  related.layers[1].steps.push_back(parse_step("assign-parent layer=cells"));
  batch::Request request = make_batch_request({get_test_path("in/a.pgm"), get_test_path("in/b.pgm")});
  request.evaluation = {.image = {}, .recipe = related, .pixel_size = PixelSize{1, 1, "µm"}};
  request.per_file_evaluations[request.files[1]] = {
      .image = {}, .recipe = related, .pixel_size = PixelSize{1, 1, "mm"}};
  request.images.clear();
  request.tables = {{TableKind::objects, "{layer}.csv"}};
  request.table_options.measures = {Measure::area, Measure::mean};
  batch::Batch(request).process_files();
  EXPECT_THAT(read_file("out/cells.csv"),
              AllOf(HasSubstr("object,area,mean,spots_count,spots_area_total,spots_area_mean,spots_mean_mean\n"),
                    HasSubstr("b.pgm,1,um,1,3000000,133.333333,1,1000000,1000000,200\n")));
}

TEST_F(LayerOutputs, ALayerNeedsAMaskButNoThreshold) {
  const auto run_with_steps = [&](const Steps& steps) {
    write_recipe(get_test_path("layers.json"), Recipe(std::vector<Layer>{recipe.layers[0], {"copy", steps}}));
    return run_layers("in/a.pgm --summary s.csv --sensitivity");
  };
  EXPECT_EQ(run_with_steps({}), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("layer 'copy': --summary needs a threshold"));
  EXPECT_EQ(run_with_steps({parse_step("copy-layer layer=cells")}), 0);
  EXPECT_THAT(read_file("s.csv"), HasSubstr("copy,5,1,px,1,1,,5,4,0.8,4,2,"));
}

TEST_F(LayerOutputs, FilesMayHaveDifferentLayers) {
  batch::Request request = make_batch_request({get_test_path("in/a.pgm"), get_test_path("in/b.pgm")});
  request.evaluation.recipe = Recipe(std::vector{recipe.layers[1]});
  request.per_file_evaluations[request.files[1]] = {.image = {}, .recipe = recipe};
  request.images.clear();
  request.tables = {{TableKind::objects, "{layer}.csv"}, {TableKind::summary, "summary.csv"}};
  batch::Batch(request).process_files();
  EXPECT_THAT(read_file("out/cells.csv"), Not(HasSubstr("a.pgm")));
  EXPECT_THAT(read_file("out/spots.csv"),
              ::testing::MatchesRegex("[^\n]*\n[^\n]*a.pgm,1,px,1,1\n[^\n]*b.pgm,1,px,1,1\n"));
  EXPECT_THAT(read_file("out/summary.csv"), HasSubstr("a.pgm,1,spots,"));
}

TEST_F(LayerOutputs, CopiedCommandHoldsTheLayers) {
  const batch::Request request{
      .files = {"in/a.pgm"}, .evaluation = {{}, recipe}, .images = {{OutputKind::mask, "{layer}.png"}}};
  ASSERT_EQ(run_shell_script(batch::format_command_line(request)), 0);
  EXPECT_TRUE(read_recipe(get_test_path("spots.png")) == recipe);
}

}  // namespace
}  // namespace limen::test
