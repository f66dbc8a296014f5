#include "app/batch/group_suggestion.hpp"

#include "app/batch/file_grouping.hpp"
#include "app/batch/group_pattern.hpp"
#include "tests/batch/batch_test.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::ThrowsMessage;

constexpr std::string_view first_guid = "8A3F0C1E-11D2-4B7A-9C55-0123456789AB";
constexpr std::string_view second_guid = "17C9E4D0-A6B3-42F1-8E07-BA9876543210";

std::string suggest_pattern(const std::vector<Path>& files) {
  return suggest_grouping(files).value_or(GroupSuggestion{}).pattern;
}

TEST(GroupSuggestions, RecogniseTheUsualSchemes) {
  EXPECT_EQ(suggest_pattern({"AS_09125_05_D03f00d0.tif", "AS_09125_05_D03f00d1.tif"}),
            "{plate}_{well}f{site}d{channel}");
  EXPECT_EQ(suggest_pattern({"r01c01f01p01-ch1sk1fk1fl1.tiff", "r01c01f01p01-ch2sk1fk1fl1.tiff"}),
            "{well}f{site}p{z}-ch{channel}sk{t}fk1fl1");
  EXPECT_EQ(suggest_pattern({"day_1_A01_s1_w1.TIF", "day_1_A01_s1_w2.TIF"}), "{plate}_{well}_s{site}_w{channel}");
  EXPECT_EQ(suggest_pattern({"site1_foci.tif", "site1_nuclei.tif"}), "site{site}_{channel}");
  EXPECT_EQ(suggest_pattern({"wild_type_DAPI.png", "wild_type_GFP.png"}), "{image}_{channel}");
  EXPECT_EQ(suggest_pattern({"C1-cell-3.tif", "C2-cell-3.tif"}), "C{channel:1}-{image}");
  EXPECT_EQ(suggest_pattern({"Series004_ch00.tif", "Series004_ch01.tif"}), "{image}_ch{channel}");
  EXPECT_EQ(suggest_pattern({"a_z0_ch00.tif", "a_z0_ch01.tif", "a_z1_ch00.tif", "a_z1_ch01.tif"}),
            "{image}_z{z}_ch{channel}");
  EXPECT_EQ(suggest_pattern({"DAPI.tif", "Cy5.tif"}), "{channel}");
}

TEST(GroupSuggestions, IgnoreUnrelatedAndNumberedFiles) {
  const std::vector<std::vector<Path>> listings{{"slice0100.tif", "slice0300.tif"},
                                                {"scan_1.tif", "scan_2.tif"},
                                                {"DMSO_B5_t0.JPG", "DMSO_B5_t24.JPG"},
                                                {"A01_s1.tif", "A01_s2.tif"},
                                                {"page_left.tif", "page_right.tif"},
                                                {"a_DAPI.tif", "b_GFP.tif", "c_RFP.tif"},
                                                {"a_DAPI.tif", "b_GFP.tif"},
                                                {"a_w1.tif", "b_w2.tif"},
                                                {"x/a_ch1.tif", "y/a_ch2.tif"},
                                                {"a_nuclei.tif", "a_nuclei.labels.tif", "a_mask.tif"},
                                                {"nuclei_16bit.tif", "ct_slice_16bit.tif"}};
  for (const std::vector<Path>& files : listings) EXPECT_THAT(suggest_pattern(files), IsEmpty()) << files.front();
}

TEST(GroupSuggestions, LeaveOutOtherFilesAndKeepIncompleteGroups) {
  const std::vector<Path> files{"a_DAPI.tif", "a_LAMP1.tif", "a_merge.tif", "b_LAMP1.tif", "overview_scan.tif"};
  EXPECT_THAT(suggest_grouping(files)->files, ElementsAre("a_DAPI.tif", "a_LAMP1.tif", "b_LAMP1.tif"));
}

TEST(GroupSuggestions, ImageXpressGuidsAndThumbnailsAreIgnored) {
  const std::vector<Path> files{std::format("A01_s1_w1{}.tif", first_guid), std::format("A01_s1_w2{}.tif", second_guid),
                                std::format("A01_s1_w1_thumb{}.tif", second_guid),
                                std::format("B01_s1_w1{}.tif", second_guid)};
  const std::string pattern = suggest_pattern(files);
  EXPECT_EQ(pattern, "{well}_s{site}_w{channel:1}{*:36}");
  const std::vector<FileGroup> groups = group_files(files, pattern).groups;
  ASSERT_EQ(groups.size(), 2);
  EXPECT_THAT(groups[0].files, ElementsAre(files[0], files[1]));
  EXPECT_THAT(groups[0].fields, ElementsAre(Pair("well", "A01"), Pair("site", "1")));
  EXPECT_EQ(groups[0].wildcard_name, "A01_s1_w*.tif");
  EXPECT_THAT(groups[1].error, HasSubstr("B01_s1_w2* is missing"));
}

TEST(GroupPatterns, AFieldMayHaveAWidth) {
  EXPECT_THAT(*GroupPattern("{row}{column:2}_{channel}").match_name("AB07_1"), ElementsAre("AB", "07", "1"));
  EXPECT_THAT(*GroupPattern("C{channel:1}-{image}").match_name("C1-a-b"), ElementsAre("1", "a-b"));
  for (const char* name : {"07_1", "A7_1", ""})
    EXPECT_EQ(GroupPattern("{row}{column:2}_{channel}").match_name(name), std::nullopt) << name;
  EXPECT_EQ(GroupPattern("{well:3}_{channel}").match_name("A1_1"), std::nullopt);
  for (const char* pattern : {"{a:}", "{a:0}", "{a:-1}", "{a:256}", "{a:2x}"})
    EXPECT_THAT([&] { GroupPattern{pattern}; }, ThrowsMessage<Error>(HasSubstr("from 1 to 255"))) << pattern;
}

TEST(FileGroupings, TheNuclearChannelComesFirst) {
  for (const std::string name : {"nuclei", "DAPI", "Hoechst33342", "dna"}) {
    const std::vector<Path> files{"a_actin", "a_" + name, "a_Cy5", "a_DNAPK"};
    EXPECT_THAT(group_files(files, "{image}_{channel}").groups.at(0).channel_values,
                ElementsAre(name, "actin", "Cy5", "DNAPK"));
  }
}

}  // namespace
}  // namespace limen::test
