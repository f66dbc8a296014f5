// Outlines, region files and label images, from the command line to the files.

#include "app/recipe_io/region_file.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::Key;

class Exchange : public BatchTest {
 protected:
  /// A ring of 8 pixels, and two pixels that touch at a corner.
  Exchange() {
    for (const std::string name : {"a", "b"})
      write_test_file("in/" + name + ".pgm",
                      "P2 7 4 255  0 0 0 0 0 0 0  9 9 9 0 4 0 0  9 0 9 0 0 6 0  9 9 9 0 0 0 0\n");
  }

  int run_limen(const std::string& arguments) const {
    return run_shell_script("limen run " + arguments + " >stdout 2>stderr");
  }
  int run_threshold(const std::string& arguments) const { return run_limen("--step 'threshold low=1' " + arguments); }
  std::string read_file(std::string_view name) const { return read_file_bytes(get_test_path(name)); }

  /// The left three columns are 7, and the others `right_label`.
  void write_labels(const std::string& name, int right_label = 2) const {
    const std::string row = std::format(" 7 7 7 {0} {0} {0} {0}", right_label);
    write_test_file("in/" + name, std::format("P2 7 4 255{0}{0}{0}{0}\n", row));
  }

  const std::string import_step = "--step 'import-labels file={name}_masks.pgm' ";
};

TEST_F(Exchange, OutlinesFollowPixelEdges) {
  ASSERT_EQ(run_threshold("in/a.pgm --outlines a.geojson --outlines a.svg --pixel-size 0.5mm"), 0);
  EXPECT_THAT(
      read_file("a.geojson"),
      HasSubstr(R"("Polygon","coordinates":[[[0,1],[3,1],[3,4],[0,4],[0,1]],[[2,2],[1,2],[1,3],[2,3],[2,2]]]})"));
  EXPECT_THAT(read_file("a.geojson"),
              HasSubstr(R"("MultiPolygon","coordinates":[[[[4,1],[5,1],[5,2],[4,2],[4,1]]],[[[5,2],)"));
  EXPECT_THAT(read_file("a.geojson"), HasSubstr(R"("layer":"objects","plane":1,"object":2})"));
  EXPECT_THAT(read_file("a.svg"), HasSubstr(R"(width="3.5mm" height="2mm" viewBox="0 0 7 4" fill-rule="evenodd")"));
  EXPECT_THAT(read_file("a.svg"), HasSubstr(R"(<path id="object-1" d="M0 1h3v3h-3zM2 2h-1v1h1z"/>)"));
}

TEST_F(Exchange, OutlinesAreInTheOriginalsCoordinatesAndReturnAsRegions) {
  const std::string geometry = "--step 'crop y=1' --step 'rotate angle=90' --step flip ";
  ASSERT_EQ(run_threshold("in/a.pgm " + geometry + "--outlines a.geojson --outlines a.zip"), 0);
  for (const std::string regions : {"--regions a.geojson ", "--regions a.zip "}) {
    for (const std::string& steps : {std::string(), geometry}) {
      ASSERT_EQ(run_limen(std::format("in/a.pgm --step 'threshold low=0' --json {}{}", regions, steps)), 0);
      EXPECT_THAT(read_file("stdout"), HasSubstr(R"("foreground_pixels":10,"objects":2)"));
      ASSERT_EQ(run_threshold(std::format("in/a.pgm --json {}{}", regions, steps)), 0);
      EXPECT_THAT(read_file("stdout"), HasSubstr(R"("foreground_pixels":10,)"));
    }
  }
}

TEST_F(Exchange, ImportedRegionsHaveTheirNamesInTheSummary) {
  ASSERT_EQ(run_threshold("in/a.pgm --outlines a.zip"), 0);
  ASSERT_EQ(run_threshold("in --regions a.zip --summary s.csv"), 0);
  EXPECT_THAT(read_file("s.csv"), testing::ContainsRegex("in/b.pgm,1,objects-1,[^\n]*,8,8,1,8,1,8,"));
}

TEST_F(Exchange, NoRegionTakesTheNameOfTheTotal) {
  EXPECT_EQ(run_threshold("in/a.pgm --step 'rectangle name=all'"), 1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("name=all is reserved"));
  const std::string feature = R"({"type":"Polygon","coordinates":[[[0,0],[2,0],[2,2]]],"properties":{"name":"all"}})";
  EXPECT_EQ(parse_region_shapes(feature, "").get_shapes().front().name, "all (region)");
}

TEST_F(Exchange, OutlinesUndoTheOrientationTagAndRecordPlanes) {
  const PageSpec page{.pattern = [](int x, int y, int) { return x == 5 && y == 2; },
                      .tags = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, 6); }};
  make_tiff(get_test_path("stack.tif"), {page, page});
  ASSERT_EQ(run_threshold("stack.tif --outlines a.geojson --outlines a.zip"), 0);
  for (const char* name : {"a.geojson", "a.zip"}) {
    const RegionShapes shapes = parse_region_shapes(read_file(name), "");
    ASSERT_EQ(shapes.get_shapes().size(), 2U);
    const RegionShape& shape = shapes.get_shapes().back();
    EXPECT_EQ(shape.name, "objects-2-1");
    EXPECT_EQ(shape.position.stack_number + shape.position.slice_number, 2);
    EXPECT_TRUE(std::get<Vertices>(shape.outline).get_min_corner() == (Vertices::Point{5, 2}));
  }
  EXPECT_EQ(run_threshold("stack.tif --outlines a.svg"), 1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("SVG cannot hold 2 planes"));
}

TEST_F(Exchange, OutlinesObeyTheRulesForOverwritingAndResuming) {
  const std::string run = "in --outlines 'out/{name}.geojson' --outlines 'out/{name}.zip' --outlines 'out/{name}.svg' ";
  ASSERT_EQ(run_threshold(run), 0);
  const DirectorySnapshot outputs = read_directory_snapshot("out");
  EXPECT_EQ(run_threshold(run), 2);
  EXPECT_EQ(run_threshold(run + "--resume --step fill-holes"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("with other settings"));
  EXPECT_EQ(read_directory_snapshot("out"), outputs);

  write_dot_image("b.pgm", 3);
  EXPECT_EQ(run_threshold(run + "--resume"), 0);
  EXPECT_THAT(read_file("stderr"), HasSubstr("1 of 2 files were done already"));
  EXPECT_THAT(read_file("out/b.svg"), HasSubstr("object-3"));
  EXPECT_EQ(run_threshold("in/a.pgm --outlines a.txt"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr(".geojson (QuPath), .zip (ImageJ) or .svg"));
}

TEST_F(Exchange, MissingRegionFileFailsOnlyItsImageAndAChangedOneIsNotResumed) {
  const auto write_region = [&](int width) {
    write_test_file("a.geojson",
                    std::format(R"({{"type":"Polygon","coordinates":[[[0,0],[{0},0],[{0},4],[0,4]]]}})", width));
  };
  write_region(1);
  const std::string run = "in --regions '{name}.geojson' --table 'out/{name}.csv' --columns area ";
  EXPECT_EQ(run_threshold(run), 1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("in/b.pgm: --regions: b.geojson: cannot be read"));
  EXPECT_THAT(read_file("out/a.csv"), EndsWith(",3\n"));
  write_region(2);
  EXPECT_EQ(run_threshold(run + "--resume --overwrite"), 1);
  EXPECT_THAT(read_file("out/a.csv"), EndsWith(",5\n"));
  EXPECT_EQ(run_threshold("in/a.pgm --regions a.geojson --outlines a.geojson --overwrite"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("is an input"));
}

TEST_F(Exchange, LabelFileGivesObjectsThatAreMeasuredOnTheOriginal) {
  write_labels("a_masks.pgm");
  EXPECT_EQ(run_limen("in " + import_step + "--table 'out/{name}.csv' --columns area,sum"), 1);
  EXPECT_THAT(read_directory_snapshot("out"), testing::Contains(Key("a.csv")));
  EXPECT_THAT(read_file("out/a.csv"), testing::AllOf(HasSubstr(",12,72"), HasSubstr(",16,10")));
  EXPECT_THAT(read_file("stderr"), HasSubstr("skipped the label images of other inputs: a_masks.pgm"));
  EXPECT_THAT(read_file("stderr"), HasSubstr("in/b.pgm: import-labels: in/b_masks.pgm: cannot be read"));

  ASSERT_EQ(run_limen("in/a.pgm --step 'crop x=2' --step flip " + import_step + "--table t.csv --columns area,sum"), 0);
  EXPECT_THAT(read_file("t.csv"), testing::AllOf(HasSubstr(",4,27"), HasSubstr(",16,10")));
  ASSERT_EQ(run_limen("in/a.pgm --step 'rotate angle=20' --json " + import_step), 0);
  EXPECT_THAT(read_file("stdout"), HasSubstr(R"("objects":2)"));
}

TEST_F(Exchange, LabelFileMustMatchAndIsProtectedAndFingerprinted) {
  write_dot_image("a_masks.pgm", 2);
  EXPECT_EQ(run_limen("in/a.pgm " + import_step), 1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("in/a_masks.pgm: has 4 x 1 pixels, but the image has 7 x 4"));
  make_tiff(get_test_path("in/stack.tif"), make_numbered_pages(2));
  EXPECT_EQ(run_limen("in/a.pgm --step 'import-labels file=stack.tif'"), 1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("number of planes is 2"));
  EXPECT_EQ(run_limen("in/a.pgm --step 'import-labels file=stack.tif' --labels in/stack.tif --overwrite"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("is an input"));

  write_labels("a_masks.pgm");
  const std::string run = "in/a.pgm " + import_step + "--outlines a.svg --resume";
  ASSERT_EQ(run_limen(run), 0);
  ASSERT_EQ(run_limen(run), 0);
  EXPECT_THAT(read_file("stderr"), HasSubstr("done already"));
  write_labels("a_masks.pgm", 0);
  ASSERT_EQ(run_limen(run), 0);
  EXPECT_THAT(read_file("a.svg"), testing::Not(HasSubstr("object-2")));
}

TEST_F(Exchange, EachPlaneTakesItsOwnLabels) {
  make_tiff(get_test_path("image.tif"), make_numbered_pages(2));
  make_tiff(get_test_path("labels.tif"), make_numbered_pages(2));
  ASSERT_EQ(run_limen("image.tif --step 'import-labels file=labels.tif' --labels out.tif"), 0);
  EXPECT_THAT(get_first_pixels(ImageFile(get_test_path("out.tif"))), ElementsAre(ElementsAre(0), ElementsAre(1)));
}

}  // namespace
}  // namespace limen::test
