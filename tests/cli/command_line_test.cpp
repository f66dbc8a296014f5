#include "app/cli/command_line.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "app/cli/progress_bar.hpp"
#include "app/io/units.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;

constexpr const char* otsu = "--step=auto method=otsu";
/// Two objects, of two pixels and one.
constexpr std::string_view two_objects = "P2 5 2 255  200 200 10 10 10  10 10 10 10 210\n";

struct CommandResult {
  /// -1 if the window would open.
  int status = -1;
  WindowRequest window;
  std::string out;
  std::string err;

  std::vector<json> parse_json_lines() const {
    std::vector<json> parsed;
    std::istringstream stream(out);
    for (std::string line; std::getline(stream, line);) parsed.push_back(json::parse(line));
    return parsed;
  }
};

CommandResult run_limen(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "limen");
  std::vector<char*> argv(arguments.size());
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  const auto result = run_command_line(int(argv.size()), argv.data());
  CommandResult outcome{-1, {}, ::testing::internal::GetCapturedStdout(), ::testing::internal::GetCapturedStderr()};
  std::visit(Overloaded{[&](int status) { outcome.status = status; },
                        [&](const WindowRequest& request) { outcome.window = request; }},
             result);
  return outcome;
}

/// Runs in the test's directory, which contains a.pgm.
class CommandLine : public FileTest {
 protected:
  CommandLine() {
    current_path(get_test_path(""));
    write_test_file("a.pgm", two_objects);
  }

  ~CommandLine() override {
    std::error_code ignored;
    current_path(original_directory_, ignored);
  }

  /// Expects exit status 2, `message` on standard error, and no new files.
  void expect_usage_error(const std::vector<std::string>& arguments, const std::string& message) const {
    const std::vector<std::string> before = list_test_files();
    const CommandResult outcome = run_limen(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(list_test_files(), before);
  }

 private:
  Path original_directory_ = std::filesystem::current_path();
};

TEST_F(CommandLine, PrintsALineOfJsonOrOfText) {
  EXPECT_THAT(run_limen({"run", "a.pgm", otsu, "--json"}).parse_json_lines(),
              ElementsAre(json::parse(R"({"file": "a.pgm", "plane": 1,
      "width": 5, "height": 2, "threshold": 10, "foreground_pixels": 3, "objects": 2, "backend": "cpu"})")));
  EXPECT_EQ(run_limen({"run", "--step", "auto", "a.pgm"}).out, "a.pgm: threshold 10, foreground 30.00%, objects 2\n");
  EXPECT_EQ(run_limen({"run", "a.pgm", "--step", "sauvola", "--json"}).parse_json_lines().at(0).at("threshold"),
            nullptr);
}

TEST_F(CommandLine, WritesEveryImageAndCreatesItsDirectory) {
  const CommandResult outcome =
      run_limen({"run", "a.pgm", otsu, "--image", "out/{name}.png", "--mask", "out/mask.png", "--bitonal",
                 "out/page.tif", "--labels", "out/labels.tif", "--overlay", "out/overlay.png", "--pixel-size", "2um"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto read_corner_pixel = [](const char* name) {
    return ImageFile(name).decode_plane(0).channels.back().fetch_pixel(4, 1);
  };
  EXPECT_EQ(read_corner_pixel("out/a.png"), 210);
  EXPECT_EQ(read_corner_pixel("out/mask.png"), 255);
  EXPECT_EQ(read_corner_pixel("out/page.tif"), 255);
  EXPECT_EQ(read_corner_pixel("out/labels.tif"), 2);
  EXPECT_EQ(read_corner_pixel("out/overlay.png"), 0);
  EXPECT_EQ(ImageFile("out/labels.tif").get_info().calibration.pixel_size, (PixelSize{2, 2, "µm"}));
}

TEST_F(CommandLine, RunsEveryPlaneOrTheOneChosenOnTheChosenChannel) {
  make_tiff("stack.tif", make_numbered_pages(6, "ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\n"));
  EXPECT_EQ(run_limen({"run", "stack.tif", "--json", "--image", "all.tif"}).parse_json_lines().size(), 3);
  EXPECT_EQ(ImageFile("all.tif").decode_plane(2).channels[0].fetch_pixel(0, 0), 4);
  EXPECT_EQ(run_limen({"run", "stack.tif", "--plane", "2", "--channel", "2", "--image", "one.png"}).status, 0);
  EXPECT_EQ(ImageFile("one.png").decode_plane(0).channels[0].fetch_pixel(0, 0), 3);

  EXPECT_THAT(run_limen({"run", "stack.tif", "--plane", "4"}).err, HasSubstr("stack.tif: there is no plane 4"));
  EXPECT_THAT(run_limen({"run", "stack.tif", "--channel", "3"}).err, HasSubstr("stack.tif, plane 1: "));
  EXPECT_THAT(run_limen({"run", "stack.tif", "--image", "all.png"}).err, HasSubstr("PNG cannot hold 3 planes"));
}

TEST_F(CommandLine, InvalidFileIsReportedAndTheBatchContinues) {
  write_test_file("b.png", "");
  write_test_file("c.pgm", two_objects);
  const CommandResult outcome = run_limen({"run", ".", "missing.png", otsu, "--mask", "{name}-mask.png"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("b.png: the file is empty"));
  EXPECT_THAT(outcome.err, HasSubstr("2 of 4 files failed"));
  EXPECT_THAT(list_test_files(), ElementsAre("a-mask.png", "a.pgm", "b.png", "c-mask.png", "c.pgm"));
  create_directory(get_test_path("empty"));
  EXPECT_EQ(run_limen({"run", "empty"}).status, 1);
}

TEST_F(CommandLine, TableAndSummaryCombineAllInputs) {
  write_test_file("=1+1.ppm", "P3 2 1 255  0 0 0  200 210 220\n");
  const CommandResult outcome = run_limen({"run", "a.pgm", "=1+1.ppm", otsu, "--table", "t.csv", "--columns",
                                           "area,Mean", "--summary", "s.csv", "--pixel-size", "0.5um"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file_bytes("t.csv"),
            "file,plane,unit,object,area,mean,mean_1,mean_2,mean_3\n"
            "a.pgm,1,um,1,0.5,200,,,\n"
            "a.pgm,1,um,2,0.25,210,,,\n"
            "'=1+1.ppm,1,um,1,0.25,,200,210,220\n");
  EXPECT_THAT(read_file_bytes("s.csv"),
              HasSubstr("mean_object_area,note,estimates\na.pgm,1,5,2,um,0.5,0.5,10,10,3,0.3,0.75,2,0.375,,\n"));
}

TEST_F(CommandLine, SensitivityAddsRangesToTheSummary) {
  ASSERT_EQ(run_limen({"run", "a.pgm", "--step", "threshold low=201", "--summary", "s.csv", "--sensitivity"}).status,
            0);
  EXPECT_THAT(read_file_bytes("s.csv"),
              ::testing::MatchesRegex(".*objects_min,objects_max\n.*,threshold,5,0.1,0.3,1,2\n"));
}

TEST_F(CommandLine, MarginOverridesTheDefaultForItsParameter) {
  const auto run_with_margin = [](const char* margin) {
    return run_limen({"run", "a.pgm", "--step", "threshold low=201", "--summary", "s.csv", "--sensitivity", "--margin",
                      margin, "--overwrite"})
        .status;
  };
  for (const auto& [margin, expected] :
       {std::pair{"3", ",threshold,3,"}, {"threshold=4", ",threshold,4,"}, {"k=0.1", ",threshold,5,"}}) {
    ASSERT_EQ(run_with_margin(margin), 0);
    EXPECT_THAT(read_file_bytes("s.csv"), ::testing::HasSubstr(expected));
  }
  for (const char* margin : {"0", "k=", "nan"}) EXPECT_NE(run_with_margin(margin), 0) << margin;
}

TEST_F(CommandLine, ATableForEachInputHasItsHeaderEvenWithNoObjects) {
  EXPECT_EQ(run_limen({"run", "a.pgm", "--step", "threshold low=255", "--table", "{name}.csv"}).status, 0);
  EXPECT_THAT(read_file_bytes("a.csv"), ::testing::MatchesRegex("file,plane,unit,object,area,[a-z_,]*,deviation\n"));
}

TEST_F(CommandLine, PartiallyFailedFileLeavesNoRowsAndNoImage) {
  make_tiff("half.tif", {{}, {.absent_block = 0}});
  const auto run_on_files = [&](const char* first, const char* second) {
    return run_limen(
        {"run", first, second, otsu, "--table", "t.csv", "--columns=area", "--mask", "{name}-m.tif", "--overwrite"});
  };
  for (const auto& [first, second] : {std::pair{"half.tif", "a.pgm"}, {"a.pgm", "half.tif"}}) {
    EXPECT_EQ(run_on_files(first, second).status, 1);
    EXPECT_EQ(read_file_bytes("t.csv"), "file,plane,unit,object,area\na.pgm,1,px,1,2\na.pgm,1,px,2,1\n");
  }
  EXPECT_EQ(run_on_files("half.tif", "missing").status, 1);
  EXPECT_THAT(read_file_bytes("t.csv"), HasSubstr("a.pgm"));
  EXPECT_THAT(list_test_files(), ElementsAre("a-m.tif", "a.pgm", "half.tif", "t.csv"));
}

TEST_F(CommandLine, ConstantImageSucceedsWithANote) {
  write_test_file("flat.pgm", "P2 2 1 255 7 7\n");
  const CommandResult outcome = run_limen({"run", "flat.pgm", otsu, "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.parse_json_lines().at(0).at("foreground_pixels"), 0);
  EXPECT_THAT(outcome.err, HasSubstr(outcome.parse_json_lines().at(0).at("note").get<std::string>()));
}

TEST_F(CommandLine, SpecialCharactersInNamesAreLiteral) {
  create_directory(get_test_path("[2024]"));
  write_test_file("[2024]/{name} \"%s\" 細\xFF.pgm", two_objects);
  const CommandResult outcome = run_limen({"run", "[2024]", otsu, "--json", "--mask", "{name}.png"});
  EXPECT_EQ(outcome.parse_json_lines().at(0).at("file"), "./[2024]/{name} \"%s\" 細\\xFF.pgm");
  EXPECT_TRUE(exists(get_test_path("{name} \"%s\" 細\xFF.png")));
}

TEST_F(CommandLine, OutputsAreValidatedBeforeProcessing) {
  write_test_file("a.pnm", two_objects);
  write_test_file("b.png", two_objects);
  expect_usage_error({"run", "a.pgm", "b.png", otsu, "--mask", "m.png"},
                     "both the mask of a.pgm and the mask of b.png");
  expect_usage_error({"run", "a.pgm", "a.pnm", otsu, "--mask", "{name}.tif"}, "{ext}");
  expect_usage_error({"run", "a.pgm", otsu, "--mask", "m.png", "--labels", "./m.png"}, "would be both");
  expect_usage_error({"run", "a.pgm", "b.png", otsu, "--mask", "{name}.png", "--overwrite"}, "b.png: is an input");
  expect_usage_error({"run", "a.pgm", otsu, "--mask", "b.png"}, "--overwrite");
  expect_usage_error({"run", "a.pgm", otsu, "--mask", "m.jpg"}, ".tif or .png");
  expect_usage_error({"run", "a.pgm", otsu, "--mask", "{nmae}.png"}, "not {nmae}");
  expect_usage_error({"run", "a.pgm", otsu, "--table", "t.csv", "--summary", "t.csv"}, "the table and the summary");
  expect_usage_error({"run", "a.pgm", otsu, "--table", "a.pgm", "--overwrite"}, "is an input");
  expect_usage_error({"run", "a.pgm", "--mask", "m.png"}, "needs a threshold");
  EXPECT_EQ(run_limen({"run", "a.pgm", "a.pnm", "./a.pgm", otsu, "--mask", "{name}-{ext}.tif"}).status, 0);
  EXPECT_EQ(run_limen({"run", "a.pgm", otsu, "--mask", "b.png", "--overwrite"}).status, 0);
}

TEST_F(CommandLine, DirectoryPlaceholderDistinguishesEqualFileNames) {
  for (const std::string well : {"A1", "A2"}) {
    create_directory(get_test_path(well));
    write_test_file(well + "/dapi.pgm", two_objects);
  }
  expect_usage_error({"run", "A1", "A2/", otsu, "--mask", "{name}.png"}, "{folder}");
  EXPECT_EQ(run_limen({"run", "A1", "A2/.", otsu, "--mask", "{folder}-{name}.png"}).status, 0);
  EXPECT_THAT(list_test_files(), ElementsAre("A1", "A1-dapi.png", "A2", "A2-dapi.png", "a.pgm"));
}

TEST_F(CommandLine, ErrorsNameTheInvalidOption) {
  expect_usage_error({"run"}, "required");
  expect_usage_error({"run", "a.pgm", "--maks", "m.png"}, "--maks");
  expect_usage_error({"run", "a.pgm", otsu, "--table", "t.csv", "--columns", "aera"}, "'aera' is not known");
  expect_usage_error({"run", "a.pgm", "--plane", "0"}, "counts from 1");
  expect_usage_error({"run", "a.pgm", "--backend", "gpu"}, "--backend: 'gpu' is not known");
  expect_usage_error({"run", "a.pgm", "--pixel-size", "0.65"}, "not a pixel size");
  expect_usage_error({"run", "a.pgm", "--step", "gausian"}, "did you mean 'gaussian'");
  expect_usage_error({"run", "a.pgm", "--step", "open"}, "threshold");
  expect_usage_error({"run", "a.pgm", "--recipe", "none.json"}, "none.json");
  for (const char* shard : {"0/4", "5/4", "2", "1.5/4", "1/4x"}) {
    expect_usage_error({"run", "a.pgm", "--shard", shard}, "--shard: write I/N");
  }
  expect_usage_error({"run", "a.pgm", otsu, "--shard", "1/2", "--table", "t.csv"}, "put {shard} in the path");
  expect_usage_error({"--step", "auto", "run", "a.pgm"}, "must come first");
}

TEST_F(CommandLine, NoSubcommandReturnsAWindowRequest) {
  write_recipe("blur.json", std::vector{parse_step("gaussian sigma=3")});
  const CommandResult outcome = run_limen({"a.pgm", "blur.json", "--backend", "CPU", otsu, "folder"});
  EXPECT_EQ(outcome.status, -1);
  EXPECT_THAT(outcome.window.paths, ElementsAre("a.pgm", "folder"));
  EXPECT_EQ(outcome.window.backend, BackendChoice::cpu);
  EXPECT_TRUE(std::ranges::equal(outcome.window.recipe.layers.front().steps,
                                 std::vector{parse_step("gaussian sigma=3"), parse_step("auto")}));
  EXPECT_EQ(run_limen({}).status, -1);
  EXPECT_EQ(run_limen({"--version"}).status, 0);
  EXPECT_THAT(run_limen({"run", "--help"}).out, HasSubstr("--bitonal"));
}

TEST_F(CommandLine, ARecipeIsAPresetAFileOrAnExportedImage) {
  const auto has_steps = [](const std::string& recipe, const Recipe& expected) {
    return run_limen({"--recipe", recipe}).window.recipe == expected;
  };
  const std::vector custom_steps{parse_step("threshold low=205")};
  create_directory(get_test_path("nuclei"));
  EXPECT_TRUE(has_steps("Nuclei", find_preset("nuclei")->recipe));
  EXPECT_EQ(run_limen({"run", "a.pgm", "--recipe", "nuclei"}).status, 0);
  expect_usage_error({"run", "a.pgm", "--recipe", "nucleus"}, "neither a preset nor a file");

  write_recipe("document", custom_steps);
  expect_usage_error({"run", "a.pgm", "--recipe", "document"}, "write ./document for the file");
  EXPECT_TRUE(has_steps("./document", custom_steps));

  EXPECT_EQ(run_limen({"run", "a.pgm", "--recipe", "./document", "--mask", "m.png"}).status, 0);
  EXPECT_TRUE(has_steps("m.png", custom_steps));
  expect_usage_error({"run", "m.png", "--recipe", "a.pgm"}, "carries no recipe");
}

TEST_F(CommandLine, ChannelOptionOverridesStepsThatChooseChannels) {
  write_test_file("rgb.ppm", "P3 3 1 255  200 200 0  200 0 0  0 200 0\n");
  for (const char* step : {"channel number=1", "gray red=1 green=0 blue=0"}) {
    const CommandResult outcome =
        run_limen({"run", "rgb.ppm", "--step", step, otsu, "--channel=2", "--json", "--mask=m.png", "--overwrite"});
    EXPECT_EQ(outcome.parse_json_lines().at(0).at("objects"), 2) << step;
    EXPECT_TRUE(read_recipe("m.png").layers.front().steps.front() == parse_step("channel number=2"));
  }
  // A colour threshold admits no channel step, but the option still decides --image.
  EXPECT_EQ(run_limen({"run", "rgb.ppm", "--step=hsv", "--channel=1", "--image=i.png"}).status, 0);
  expect_usage_error({"run", "rgb.ppm", "--step=hsv", "--channel=2", "--image=i.png", "--resume"}, "other settings");
}

TEST_F(CommandLine, ExportedRecipeKeepsItsPixelSizeUnlessOneIsGiven) {
  ASSERT_EQ(run_limen({"run", "a.pgm", otsu, "--pixel-size=0.5um", "--mask=m.tif"}).status, 0);
  ASSERT_EQ(run_limen({"run", "a.pgm", "--recipe=m.tif", "--summary=recorded.csv"}).status, 0);
  EXPECT_THAT(read_file_bytes("recorded.csv"), HasSubstr(",um,0.5,0.5,"));
  ASSERT_EQ(run_limen({"run", "a.pgm", "--recipe=m.tif", "--pixel-size=1px", "--summary=given.csv"}).status, 0);
  EXPECT_THAT(read_file_bytes("given.csv"), HasSubstr(",px,1,1,"));
  EXPECT_EQ(run_limen({"a.pgm", "--recipe=m.tif"}).window.pixel_size, (PixelSize{0.5, 0.5, "µm"}));
  EXPECT_EQ(run_limen({"a.pgm", "--recipe=m.tif", "--pixel-size=2mm"}).window.pixel_size, (PixelSize{2, 2, "mm"}));
}

TEST_F(CommandLine, PixelSizeDpiAdoptsEachFilesResolution) {
  make_tiff("b.tif", {{.tags = make_resolution_tags(254, 127, RESUNIT_INCH)}});
  make_tiff("c.tif", {{.tags = make_resolution_tags(200, 200, RESUNIT_CENTIMETER)}});
  const CommandResult outcome =
      run_limen({"run", ".", otsu, "--pixel-size=DPI", "--summary=s.csv", "--mask=out/{name}.tif"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("a.pgm: --pixel-size dpi needs a print resolution"));
  EXPECT_THAT(read_file_bytes("s.csv"),
              ::testing::MatchesRegex(".*b.tif,1,37,23,mm,0.1,0.2,.*c.tif,1,37,23,mm,0.05,0.05,.*"));
  EXPECT_THAT(ImageFile("out/b.tif").get_info().software, HasSubstr("\npixel-size=dpi\n"));
  EXPECT_TRUE(run_limen({"--recipe=out/b.tif"}).window.adopts_dpi);
  EXPECT_TRUE(run_limen({"b.tif", "--pixel-size=dpi"}).window.adopts_dpi);
}

TEST_F(CommandLine, MergeOverwritesOnlyWithTheFlag) {
  ASSERT_EQ(run_limen({"run", "a.pgm", otsu, "--shard=1/1", "--summary=s1.csv"}).status, 0);
  write_test_file("all.csv", "earlier table");
  expect_usage_error({"merge", "s1.csv"}, "--output");
  expect_usage_error({"merge", "absent.csv", "--output=new.csv"}, "absent.csv: cannot be read");
  expect_usage_error({"merge", "s1.csv", "--output=all.csv"}, "--overwrite");
  expect_usage_error({"merge", "s1.csv", "--output=s1.csv", "--overwrite"}, "is an input");
  EXPECT_EQ(run_limen({"merge", "s1.csv", "s1.csv.shard.json", "--output=all.csv", "--overwrite"}).status, 0);
  EXPECT_EQ(read_file_bytes("all.csv"), read_file_bytes("s1.csv"));
}

TEST(PixelSizeOption, AcceptsCommonSpellings) {
  for (const char* text : {"0,65um", "0,650 µm", ".65um/px", "0.65 microns per pixel", "0.65×0.65 micron", "+6.5e-1UM",
                           "0.65\u00A0μm", "0,65 um x 0,65 um", "0.65um/px * 0.65um/px", "0.65 by 0.65 um"}) {
    EXPECT_EQ(parse_pixel_size(text), (PixelSize{0.65, 0.65, "µm"})) << text;
  }
  EXPECT_EQ(parse_pixel_size("2 pixels/micron"), (PixelSize{0.5, 0.5, "µm"}));
  EXPECT_EQ(parse_pixel_size("1.000um"), (PixelSize{1, 1, "µm"}));
  EXPECT_EQ(parse_pixel_size("1,5 Å"), (PixelSize{1.5, 1.5, "Å"}));
  EXPECT_EQ(parse_pixel_size("1px x 1px"), PixelSize{});
  EXPECT_EQ(parse_pixel_size("300 x 600 ppi"), parse_pixel_size("300x600 pixels per inch"));
  EXPECT_DOUBLE_EQ(parse_pixel_size("500nm x 0.8um").height, 800);
}

TEST(PixelSizeOption, ErrorsNameTheCause) {
  for (const auto& [text, cause] : {std::pair("1,000um", "may be 1000 or 1.000"),
                                    {"1,200dpi", "ambiguous"},
                                    {"0.5,0.8um", "more than one"},
                                    {"0.65", "no unit"},
                                    {"1um x 2", "no unit"},
                                    {"1um2", "not a unit"},
                                    {"1um/s", "not a unit"},
                                    {"1x1x2um", "not a unit"},
                                    {"1px x 1um", "one side"},
                                    {"0um", "above 0"},
                                    {"1e-320dpi", "above 0"}}) {
    EXPECT_THAT([&] { parse_pixel_size(text); }, ::testing::ThrowsMessage<Error>(HasSubstr(cause))) << text;
  }
}

TEST(ProgressLines, ShowPercentageCountsAndRemainingTime) {
  const batch::BatchProgress progress{
      .file_count = 1000, .finished_count = 500, .resumed_count = 250, .failed_count = 2};
  EXPECT_EQ(cli::format_progress_line(progress, 90, 60), "[#####-----]  50%  500 of 1000 files, 2 failed  3 min left");
  EXPECT_EQ(cli::format_progress_line(progress, 90, 10), " 50%  500");
  EXPECT_EQ(cli::format_progress_line({.file_count = 1, .in_progress = 0.25}, 2, 40), " 25%  6 s left");
}

TEST_F(CommandLine, InfoReportsAxesAndScale) {
  std::vector<PageSpec> pages = make_numbered_pages(6, "ImageJ=1.54f\nimages=6\nchannels=2\nframes=3\nunit=micron\n");
  pages[0].tags = make_resolution_tags(4, 4, RESUNIT_NONE);
  make_tiff("stack.tif", pages);
  const json info = run_limen({"info", "stack.tif", "--json"}).parse_json_lines().at(0);
  for (const auto& [key, value] : std::map<std::string, json>{{"width", 37},
                                                              {"bits", 8},
                                                              {"channels", 2},
                                                              {"planes", 3},
                                                              {"pixel_width", 0.25},
                                                              {"unit", "µm"},
                                                              {"dpi_x", nullptr}}) {
    EXPECT_EQ(info.at(key), value) << key;
  }
  const CommandResult text = run_limen({"info", "missing.png", "stack.tif"});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("0.25 µm, from ImageJ"));
}

TEST_F(CommandLine, StepsListsEveryParameter) {
  const std::string text = run_limen({"steps"}).out;
  const std::string markdown = run_limen({"steps", "--markdown"}).out;
  for (const Step& step : get_default_steps()) {
    const std::string id(get_step_info(step).id);
    EXPECT_THAT(run_limen({"steps", id}).out, HasSubstr(std::string(get_step_info(step).formula)));
    EXPECT_THAT(markdown, HasSubstr("### `" + id + "`"));
    for (const Field& field : get_step_fields(step)) EXPECT_THAT(text, HasSubstr(std::string(field.param.help)));
  }
  expect_usage_error({"steps", "sauvolla"}, "did you mean");
}

}  // namespace
}  // namespace limen::test
