// --group: from names to groups, from a group to an image, and through the command line.

#include "app/batch/file_grouping.hpp"
#include "app/batch/group_pattern.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::Pair;
using ::testing::ThrowsMessage;

FileGrouping group_names(const std::vector<Path>& files, std::string_view pattern) {
  return group_files(files, pattern);
}

TEST(GroupPatterns, EarlierFieldsTakeAsMuchAsTheyCan) {
  EXPECT_THAT(*GroupPattern("{plate}_{well}f{site}d{channel}").match_name("AS_09_D03f00d1"),
              ElementsAre("AS_09", "D03", "00", "1"));
  EXPECT_THAT(*GroupPattern("a.*{z}_{t}").match_name("a.*1__"), ElementsAre("1", "_"));
  for (const char* name : {"", "x", "x_w", "x_w1x", "xA_wx", "A_w1x", "xA_w1"}) {
    EXPECT_EQ(GroupPattern("x{well}_w{channel}x").match_name(name), std::nullopt) << name;
  }
}

TEST(GroupPatterns, InvalidOnesAreQuoted) {
  for (const auto& [pattern, problem] : {std::pair("", "no field"),
                                         {"{a", "no partner"},
                                         {"a}{b}", "no partner"},
                                         {"{}", "not a field name"},
                                         {"{a,b}", "not a field name"},
                                         {"{a}_{A}", "twice"},
                                         {"{a}{z}", "text between"},
                                         {"{a}/{z}", "'/'"},
                                         {"{Layer}", "rename it"},
                                         {"{area}", "rename it"}}) {
    EXPECT_THAT([&] { GroupPattern{pattern}; },
                ThrowsMessage<Error>(AllOf(HasSubstr(std::format("--group '{}'", pattern)), HasSubstr(problem))));
  }
}

TEST(FileGroupings, SortAxesNaturallyAndKeepDirectoriesApart) {
  const FileGrouping grouping =
      group_names({"x/B_10.tif", "x/B_2.tif", "x/notes.tif", "y/B_2.tif", "y/B_10.png"}, "{Well}_{Channel}");
  ASSERT_EQ(grouping.groups.size(), 2);
  EXPECT_THAT(grouping.groups[0].files, ElementsAre("x/B_2.tif", "x/B_10.tif"));
  EXPECT_THAT(grouping.groups[0].fields, ElementsAre(Pair("Well", "B")));
  EXPECT_THAT(grouping.notes, ElementsAre("x: skipped files that do not match --group: notes.tif"));
  EXPECT_THAT(group_names({"B_1.tif", "B_1.png"}, "{well}_{z}.tif").groups.at(0).files, ElementsAre("B_1.tif"));
  EXPECT_THAT([] { group_names({"a.tif"}, "{well}_{z}"); }, ThrowsMessage<Error>(HasSubstr("matches none")));
}

TEST(FileGroupings, FindMissingAndRepeatedFiles) {
  const auto get_last_error = [](const std::vector<Path>& files, std::string_view pattern) {
    return group_names(files, pattern).groups.back().error;
  };
  EXPECT_THAT(get_last_error({"A_1", "A_2", "B_2"}, "{well}_{channel}"), HasSubstr("B_1 is missing"));
  EXPECT_THAT(get_last_error({"1_1", "1_2", "2_1"}, "{z}_{t}"), HasSubstr("2_2 is missing"));
  EXPECT_THAT(get_last_error({"A_1", "A_2", "A_3", "B_1", "B_3"}, "{well}_{t}"), HasSubstr("B_2 is missing"));
  EXPECT_THAT(get_last_error({"1", "2", "4"}, "{z}"), HasSubstr("from 2 to 4"));
  EXPECT_THAT(get_last_error({"1.tif", "1.png"}, "{z}"), HasSubstr("1.tif and 1.png have the same fields"));

  const FileGrouping grouping = group_names({"A_0", "A_1", "A_4", "B_0", "B_1"}, "{well}_{t}");
  for (const FileGroup& group : grouping.groups) EXPECT_THAT(group.error, IsEmpty());
  EXPECT_THAT(grouping.notes,
              ElementsAre(HasSubstr("well=A: {t} is unevenly spaced"), HasSubstr("well=B: {t} has 2 values")));
}

class FileGroups : public BatchTest {
 protected:
  Path write_constant_image(const std::string& name, int value) const {
    return write_test_file("in/" + name + ".pgm", std::format("P2 1 1 255 {}\n", value));
  }
  static ImageFile open_group(const std::vector<Path>& files, std::string_view pattern) {
    return open_file_group(group_files(files, pattern).groups.at(0));
  }
  void write_well_images() const {
    for (const int well : {1, 2, 3}) {
      write_constant_image(std::format("A{}_w1", well), 200);
      write_constant_image(std::format("A{}_w2", well), well);
    }
  }
  int run_groups(const std::string& arguments) const {
    return run_shell_script("limen run in --group '{well}_w{channel}' --step 'threshold low=100' " + arguments +
                            " 2>stderr");
  }
};

TEST_F(FileGroups, AllThreeAxesFormAHyperstack) {
  std::vector<Path> files;
  for (const int value : {222, 221, 212, 211, 122, 121, 112, 111}) {
    files.push_back(write_constant_image(std::format("t{}z{}c{}", value / 100, value / 10 % 10, value % 10), value));
  }
  const ImageFile image = open_group(files, "t{t}z{z}c{channel}");
  EXPECT_EQ(get_first_pixels(image), (std::vector<std::vector<float>>{{111, 112}, {121, 122}, {211, 212}, {221, 222}}));
  EXPECT_EQ(image.get_stack_depth(), 2);
  EXPECT_EQ(image.get_path(), files.back());
  EXPECT_EQ(image.get_info().companion_files.size(), 7);
}

TEST_F(FileGroups, FilesMayHoldTheOtherAxes) {
  const auto write_pages = [&](int number, std::string_view axis) {
    const std::string description = std::format("ImageJ=1.54f\nimages=2\n{}=2\n", axis);
    return make_tiff(get_test_path(std::format("in/{}.tif", number)),
                     {{.pattern = make_constant_pattern(10 * number + 1), .description = description},
                      {.pattern = make_constant_pattern(10 * number + 2)}});
  };
  using Planes = std::vector<std::vector<float>>;
  const std::vector time_series{write_pages(1, "frames"), write_pages(2, "frames")};
  EXPECT_EQ(get_first_pixels(open_group(time_series, "{z}")), (Planes{{11}, {21}, {12}, {22}}));
  const std::vector stacks{write_pages(1, "slices"), write_pages(2, "slices")};
  EXPECT_EQ(get_first_pixels(open_group(stacks, "{t}")), (Planes{{11}, {12}, {21}, {22}}));
  EXPECT_EQ(get_first_pixels(open_group(stacks, "{channel}")), (Planes{{11, 21}, {12, 22}}));
  EXPECT_THAT([&] { open_group(stacks, "{z}"); }, ThrowsMessage<FileError>(HasSubstr("1.tif has 2 slices")));
}

TEST_F(FileGroups, NoDataStaysWithItsChannel) {
  const MultiChannelImage image =
      open_group(
          {make_tiff(get_test_path("1.tif"), {{.pattern = make_constant_pattern(7)}}),
           make_tiff(get_test_path("2.tif"), {{.pattern = make_constant_pattern(7), .tags = make_no_data_tag("7")}})},
          "{channel}")
          .decode_plane(0);
  EXPECT_FALSE(image.valid || image.channel_valid.at(0));
  EXPECT_TRUE(matches_validity({image.channels, false, image.channel_valid.at(1)}, make_constant_pattern(0)));
}

TEST_F(FileGroups, FieldsBecomeColumnsAndPlaceholders) {
  write_well_images();
  ASSERT_EQ(run_groups("--columns mean --table t.csv --summary 'out/{well}.csv' --mask 'out/{WELL}.png'"), 0);
  EXPECT_EQ(read_file_bytes(get_test_path("t.csv")),
            "file,plane,well,unit,object,mean_1,mean_2\nin/A1_w1.pgm,1,A1,px,1,200,1\nin/A2_w1.pgm,1,A2,px,1,200,2\n"
            "in/A3_w1.pgm,1,A3,px,1,200,3\n");
  EXPECT_THAT(read_file_bytes(get_test_path("out/A2.csv")), HasSubstr("\nin/A2_w1.pgm,1,A2,1,1,px,"));
  EXPECT_EQ(read_provenance(ImageFile(get_test_path("out/A3.png")))->group_pattern, "{well}_w{channel}");
  EXPECT_EQ(run_groups("--mask 'out/{channel}.png'"), 2);
  EXPECT_THAT(read_file_bytes(get_test_path("stderr")), HasSubstr("may hold {well}, {name}"));
}

TEST_F(FileGroups, ABadGroupFailsAlone) {
  write_well_images();
  remove(get_test_path("in/A1_w1.pgm"));
  write_test_file("in/A2_w2.pgm", "P2 2 1 255 0 0\n");
  write_constant_image("A4_w1", 200);
  write_test_file("in/A4_w2.pgm", "P2 1 1 65535 0\n");
  write_constant_image("overview", 0);
  EXPECT_EQ(run_groups("--mask 'out/{well}.png'"), 1);
  EXPECT_THAT(read_directory_snapshot("out"), ElementsAre(Key("A3.png")));
  EXPECT_THAT(read_file_bytes(get_test_path("stderr")),
              AllOf(HasSubstr("do not match --group: overview.pgm"), HasSubstr("group well=A1: A1_w1 is missing"),
                    HasSubstr("group well=A2: the files differ: A2_w1.pgm is 1 x 1, 8-bit, but A2_w2.pgm is 2 x 1"),
                    HasSubstr("A4_w2.pgm is 1 x 1, 16-bit"), HasSubstr("3 of 4 groups failed")));
}

TEST_F(FileGroups, AMistypedPathIsAnError) {
  write_well_images();
  EXPECT_EQ(run_groups("absent"), 1);
  EXPECT_THAT(read_file_bytes(get_test_path("stderr")), HasSubstr("absent: cannot be opened"));
}

TEST_F(FileGroups, EveryFileIsProtectedAndHashed) {
  write_well_images();
  for (const char* name : {"A2_w2.pgm", "overview.pgm"}) {
    const std::string before = read_file_bytes(write_constant_image(Path(name).stem(), 2));
    EXPECT_EQ(run_groups(std::format("--overwrite --table in/{}", name)), 2);
    EXPECT_EQ(read_file_bytes(get_test_path("in") / name), before);
  }
  // Outputs beside the inputs match the pattern, but are no further channel.
  ASSERT_EQ(run_groups("--mask 'in/{well}_wmask.png'"), 0);
  write_constant_image("A2_w2", 99);
  EXPECT_EQ(run_groups("--mask 'in/{well}_wmask.png' --resume"), 0);
  EXPECT_THAT(read_file_bytes(get_test_path("stderr")), HasSubstr("2 of 3 groups were done already"));
}

TEST_F(FileGroups, ShardsTakeWholeGroups) {
  write_well_images();
  ASSERT_EQ(run_groups("--table whole.csv"), 0);
  for (int shard = 1; shard <= 4; ++shard)
    ASSERT_EQ(run_groups(std::format("--shard {}/4 --table 't/{{shard}}.csv'", shard)), 0);
  ASSERT_EQ(run_shell_script("limen merge t/*.csv --output merged.csv"), 0);
  EXPECT_EQ(read_file_bytes(get_test_path("merged.csv")), read_file_bytes(get_test_path("whole.csv")));
}

}  // namespace
}  // namespace limen::test
