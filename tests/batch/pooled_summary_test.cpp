// --summary-by: the rules for each column, and the command line.

#include <sstream>

#include "app/export/csv_rows.hpp"
#include "tests/batch/batch_test.hpp"

namespace limen::test {
namespace {

using ::testing::StartsWith;

/// Each text is the summary of one image.
std::string pool_summaries(std::initializer_list<std::string_view> texts) {
  batch::SummaryPool pool({});
  for (const std::string_view text : texts) {
    pool.start_input({}, false);
    pool.add_csv_text(text);
  }
  return pool.format_pooled_csv();
}

TEST(SummaryPools, RatiosAreRecomputedFromTheSums) {
  EXPECT_EQ(pool_summaries({"plane,unit,threshold,valid_pixels,foreground_pixels,area_fraction,foreground_area,objects,"
                            "mean_object_area,phase_1_fraction\n"
                            "1,um,5,100,50,0.5,12.5,1,12.5,1\n2,um,6,300,30,0.1,7.5,3,2.5,0.2\n3,um,6,0,0,,0,0,,\n"}),
            "images,failed_images,planes,unit,threshold,valid_pixels,foreground_pixels,area_fraction,foreground_area,"
            "objects,mean_object_area,phase_1_fraction\n1,0,3,um,,400,80,0.2,20,4,5,0.4\n");
}

TEST(SummaryPools, ClassesAreWeightedByTheirObjects) {
  const std::string header = "objects,high_objects,high_percent,high_average,objects_min\n";
  EXPECT_EQ(pool_summaries({header + "1,1,100,10,1\n", header + "7,3,42.9,2,1\n", header + "2,0,0,,1\n"}),
            "images,failed_images,planes," + header + "3,0,3,10,4,40,4,3\n");
}

TEST(SummaryPools, AColumnThatSomeImagesLackIsEmpty) {
  EXPECT_EQ(pool_summaries({"objects,high_objects,high_percent,corrections,note\n2,1,50,3,x\n", "objects\n6\n"}),
            "images,failed_images,planes,objects,high_objects,high_percent,corrections,note\n2,0,2,8,,,3,\n");
}

TEST(SummaryPools, LayersAndRegionsStayApart) {
  EXPECT_EQ(
      pool_summaries({"layer,region,objects\na,all,5\na,\"left, top\",2\nb,all,1\n", "layer,objects\na,4\nb,2\n"}),
      "layer,region,images,failed_images,planes,objects\na,all,2,0,2,9\na,\"left, top\",1,0,1,2\nb,all,2,0,2,3\n");
}

TEST(SummaryPools, FieldsStayText) {
  batch::SummaryPool pool({"well"});
  for (int image = 0; image < 2; ++image) {
    pool.start_input({{"well", "=A,1"}, {"bin_pixels", "2"}}, false);
    pool.add_csv_text("well,bin_pixels\n\"'=A,1\",2\n");
  }
  EXPECT_EQ(pool.format_pooled_csv(), "well,images,failed_images,planes,bin_pixels\n\"'=A,1\",2,0,2,2\n");
}

class PooledSummaries : public BatchTest {
 protected:
  PooledSummaries() {
    write_site("A_s1", 1);
    write_site("A_s2", 3);
    write_site("B_s1", 5);
  }

  void write_site(const std::string& name, int object_count) const {
    for (const char* suffix : {"_w1.pgm", "_w2.pgm"}) write_dot_image(name + suffix, object_count);
  }
  int run_plate(const std::string& arguments, int level = 100) const {
    return run_shell_script(
        std::format("limen run in --group '{{well}}_s{{site}}_w{{channel}}' --step 'threshold low={}' {} 2>stderr",
                    level, arguments));
  }
  std::string read_text(const std::string& name) const { return read_file_bytes(get_test_path(name)); }
  /// The cells of `columns`, with a space after each row.
  std::string read_columns(const std::string& name, std::initializer_list<std::string_view> columns) const {
    std::istringstream stream(read_text(name));
    std::string header;
    std::getline(stream, header);
    const std::vector<std::string_view> names = split_csv_line(header);
    std::string text;
    for (std::string line; std::getline(stream, line); text.back() = ' ') {
      for (const std::string_view column : columns)
        text.append(split_csv_line(line).at(std::ranges::find(names, column) - names.begin())) += ',';
    }
    return text;
  }
};

TEST_F(PooledSummaries, OneRunGivesBothSummaries) {
  ASSERT_EQ(run_plate("--summary images.csv --summary-by WELL --pooled-summary wells.csv"), 0);
  EXPECT_EQ(read_columns("images.csv", {"well", "site", "objects"}), "A,1,1 A,2,3 B,1,5 ");
  EXPECT_THAT(read_text("wells.csv"), StartsWith("well,images,failed_images,planes,"));
  EXPECT_EQ(read_columns("wells.csv", {"well", "images", "site", "valid_pixels", "objects"}), "A,2,,8,4 B,1,1,10,5 ");
  for (const char* option : {"--summary", "--pooled-summary"}) {
    ASSERT_EQ(run_plate(std::format("--overwrite {} only.csv --summary-by well", option)), 0);
    EXPECT_EQ(read_text("only.csv"), read_text("wells.csv"));
  }
  ASSERT_EQ(run_plate("--summary all.csv --summary-by all"), 0);
  EXPECT_EQ(read_columns("all.csv", {"images", "objects"}), "3,9 ");
  ASSERT_EQ(run_plate("--summary sites.csv --summary-by folder,site"), 0);
  EXPECT_EQ(read_columns("sites.csv", {"folder", "site", "objects"}), "in,1,6 in,2,3 ");
}

TEST_F(PooledSummaries, FailedImagesAreCountedUntilAResumedRunAddsThem) {
  write_site("C_s1", 2);
  for (const char* name : {"in/A_s2_w2.pgm", "in/B_s1_w1.pgm"}) remove(get_test_path(name));
  const std::string arguments = "--summary wells.csv --summary-by well --resume";
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(run_plate(arguments), 1);
    EXPECT_THAT(read_text("stderr"), Not(HasSubstr("--overwrite")));
    EXPECT_EQ(read_columns("wells.csv", {"well", "images", "failed_images", "objects"}), "A,1,1,1 B,0,1, C,1,0,2 ");
  }
  write_site("A_s2", 3);
  write_site("B_s1", 5);
  ASSERT_EQ(run_plate(arguments), 0);
  const std::string complete = read_text("wells.csv");
  EXPECT_EQ(read_columns("wells.csv", {"well", "images", "failed_images", "objects"}), "A,2,0,4 B,1,0,5 C,1,0,2 ");
  EXPECT_EQ(run_plate(arguments, 250), 1) << "other settings must not replace the table";
  EXPECT_EQ(read_text("wells.csv"), complete);
}

TEST_F(PooledSummaries, LayersGetRowsOrFiles) {
  write_test_file("recipe.json", R"({"limen_recipe": 2, "layers": [
      {"name": "none", "steps": [{"step": "threshold", "low": 250}]}, {"name": "dots", "steps": []}]})");
  ASSERT_EQ(run_plate("--recipe recipe.json --summary 'images-{layer}.csv' --summary-by all --pooled-summary p.csv"),
            0);
  EXPECT_EQ(read_columns("p.csv", {"layer", "images", "objects"}), "none,3,0 dots,3,9 ");
  ASSERT_EQ(run_plate("--recipe recipe.json --summary 'out/{layer}.csv' --summary-by all"), 0);
  EXPECT_EQ(read_columns("out/dots.csv", {"images", "objects"}), "3,9 ");
}

TEST_F(PooledSummaries, RegionsAndClassesArePooled) {
  ASSERT_EQ(run_plate("--step 'rectangle x=0 y=0 width=2 height=1 name=left' "
                      "--step 'rectangle x=2 y=0 width=20 height=1 name=right' "
                      "--step 'classify name=far column=centroid_x min=4' --summary s.csv --summary-by all"),
            0)
      << read_text("stderr");
  EXPECT_EQ(read_columns("s.csv", {"region", "objects", "far_objects", "far_percent"}),
            "all,9,4,44.4444444 left,3,0,0 right,6,4,66.6666667 ");
}

TEST_F(PooledSummaries, ShardsArePooledByMerge) {
  remove(get_test_path("in/A_s2_w2.pgm"));
  ASSERT_EQ(run_plate("--summary whole.csv --summary-by well"), 1);
  for (int shard = 1; shard <= 3; ++shard) run_plate(std::format("--shard {}/3 --summary 's/{{shard}}.csv'", shard));
  ASSERT_EQ(run_shell_script("limen merge s/*.csv --summary-by well --output merged.csv 2>stderr"), 0);
  EXPECT_EQ(read_text("merged.csv"), read_text("whole.csv"));
}

TEST_F(PooledSummaries, InvalidOptionsAreRefusedBeforeAnyOutput) {
  for (const auto& [arguments, message] :
       {std::pair("--summary out/s.csv --summary-by wel",
                  "'wel' is not a field of --group; use one of all, well, site"),
        {"--summary out/s.csv --summary-by all,well", "cannot be combined"},
        {"--table out/t.csv --summary-by well", "needs --summary"},
        {"--summary 'out/{name}.csv' --summary-by well", "no placeholder but {layer}"},
        {"--summary out/s.csv --pooled-summary out/s.csv --summary-by well", "would be both"},
        {"--summary 'out/{shard}.csv' --shard 1/2 --summary-by well", "give --summary-by to 'limen merge'"}}) {
    EXPECT_EQ(run_plate(arguments), 2) << arguments;
    EXPECT_THAT(read_text("stderr"), HasSubstr(message));
  }
  EXPECT_FALSE(exists(get_test_path("out")));
}

}  // namespace
}  // namespace limen::test
