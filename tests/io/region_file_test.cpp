#include "app/recipe_io/region_file.hpp"

#include "app/recipe_io/zip_archive.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

/// A ROI of `type` with the bounds (2, 1) to (8, 5), and further 16-bit `fields` by their offset.
std::string make_roi_bytes(int type, const std::map<size_t, int>& fields = {}, const std::string& data = {}) {
  std::string bytes = "Iout" + encode_big_endian(228, 2) + encode_big_endian(type << 8, 2);
  for (const int bound : {1, 2, 5, 8}) bytes += encode_big_endian(bound, 2);
  bytes.resize(64);
  for (const auto& [offset, value] : fields) bytes.replace(offset, 2, encode_big_endian(value, 2));
  return bytes + data;
}

std::string encode_roi_shorts(const std::vector<int>& values) {
  std::string bytes;
  for (const int value : values) bytes += encode_big_endian(value, 2);
  return bytes;
}

std::string encode_roi_floats(const std::vector<float>& values) {
  std::string bytes;
  for (const float value : values) bytes += encode_big_endian(std::bit_cast<uint32_t>(value), 4);
  return bytes;
}

std::string make_roi_set(const std::vector<std::pair<std::string, std::string>>& entries) {
  ZipWriter writer;
  for (const auto& [name, content] : entries) writer.add_entry(name, content);
  return std::move(writer).finish_archive("");
}

class RegionFiles : public FileTest {
 protected:
  std::vector<std::string> read_step_texts(std::string_view bytes) const {
    std::vector<std::string> texts;
    for (const Step& step : RegionFile(write_test_file("a.roi", bytes)).make_steps(request))
      texts.push_back(format_step(step));
    return texts;
  }

  std::string get_region_error(std::string_view bytes) const try {
    read_step_texts(bytes);
    return "accepted";
  } catch (const FileError& error) {
    return error.what();
  }

  EvaluationRequest request{
      .image = std::make_shared<const ImageFile>(make_tiff(get_test_path("a.tif"), make_numbered_pages(3)))};
};

TEST_F(RegionFiles, EachKindOfRoiBecomesAStep) {
  EXPECT_THAT(read_step_texts(make_roi_bytes(1)),
              ElementsAre("rectangle x=2 y=1 width=6 height=4 mode=include name=a"));
  EXPECT_THAT(read_step_texts(make_roi_bytes(2, {{10, 65533}})), ElementsAre(StartsWith("ellipse x=-3 y=1 width=11 ")));
  const std::string triangle = encode_roi_shorts({0, 6, 6, 0, 0, 4});
  for (const int type : {0, 7, 8})
    EXPECT_THAT(read_step_texts(make_roi_bytes(type, {{16, 3}}, triangle)), ElementsAre(HasSubstr("=2,1;8,1;8,5 ")));
  EXPECT_THAT(
      read_step_texts(make_roi_bytes(0, {{16, 3}, {50, 128}}, triangle + encode_roi_floats({2.5, 8, 8, 1, 1, 4.25}))),
      ElementsAre(HasSubstr("=2.5,1;8,1;8,4.25 ")));
  // The diagonal passes through pixel centres.
  EXPECT_THAT(read_step_texts(make_roi_bytes(7, {{16, 3}}, encode_roi_shorts({0, 4, 4, 0, 0, 4}))),
              ElementsAre(HasSubstr("=2.0005,1;6.0005,1;6.0005,5 ")));
  const std::string path = encode_roi_floats({0, 0, 0, 1, 9, 0, 1, 9, 9, 4, 0, 5, 1, 1, 8, 1, 1, 8, 4, 4});
  EXPECT_THAT(read_step_texts(make_roi_bytes(1, {{38, 20}}, path)),
              ElementsAre(HasSubstr("=0,0;9,0;9,9/5,1;8,1;8,4 ")));
}

TEST_F(RegionFiles, RoiSetKeepsNamesAndSkipsWhatHasNoArea) {
  std::string second_header(64, '\0');
  second_header.replace(16, 8, encode_big_endian(128, 4) + encode_big_endian(2, 4));
  const std::string named = make_roi_bytes(1, {{62, 64}}, second_header + encode_roi_shorts({0xB5, 'm'}));
  const std::string set = make_roi_set({{"set/left half.roi", make_roi_bytes(1)},
                                        {"b.roi", named},
                                        {"line.roi", make_roi_bytes(3)},
                                        {"__MACOSX/._b.roi", "attributes"}});
  EXPECT_THAT(read_step_texts(set), ElementsAre(HasSubstr("name=\"left half\""), HasSubstr("name=µm")));
  EXPECT_THAT(RegionFile(get_test_path("a.roi")).format_skipped_note(), HasSubstr("no area (1)"));
}

TEST(ZipArchive, HoldsMoreThan65535Entries) {
  constexpr int entry_count = 65'540;
  ZipWriter writer;
  for (int index = 0; index < entry_count; ++index) writer.add_entry(std::to_string(index), "");
  const std::string archive = std::move(writer).finish_archive("comment");
  EXPECT_TRUE(archive.contains("PK\6\6"));
  int visited_count = 0;
  visit_zip_entries(
      archive, 0, [](std::string_view) { return true; },
      [&](const std::string&, std::string_view) { ++visited_count; });
  EXPECT_EQ(visited_count, entry_count);
}

TEST_F(RegionFiles, GeoJsonTakesTheNameOrElseTheClassAndSkipsDetections) {
  const std::string text = R"({"type": "FeatureCollection", "features": [
    {"geometry": {"type": "Polygon", "coordinates": [[[0,0],[9,0],[9,9],[0,0]], [[5,1],[8,1],[8,4],[5,1]]]},
     "properties": {"name": "NaN \"1\"", "classification": {"name": "Tumor"}, "measurements": {"a": NaN, "b": -Infinity}}},
    {"geometry": {"type": "MultiPolygon", "coordinates": [[[[0,0],[2,0],[2,2]]], [[[4,4,7],[6,4,7],[6,6.5,7]]]]},
     "properties": {"classification": {"name": "Stroma"}}},
    {"geometry": {"type": "Point", "coordinates": [1, 2]}},
    {"geometry": {"type": "Polygon", "coordinates": [[[0,0],[2,0],[2,2]]]}, "properties": {"objectType": "cell"}}]})";
  EXPECT_THAT(read_step_texts("\xEF\xBB\xBF" + text),
              ElementsAre(R"(polygon points=0,0;9,0;9,9/5,1;8,1;8,4 mode=include name="NaN ""1""")",
                          "polygon points=0,0;2,0;2,2/4,4;6,4;6,6.5 mode=include name=Stroma"));
  EXPECT_TRUE(is_region_file(write_test_file("regions.json", text)));
  EXPECT_FALSE(is_region_file(write_test_file("recipe.json", R"({"limen_recipe": 1, "steps": []})")));
}

TEST_F(RegionFiles, SeveralUnnamedShapesAreNumbered) {
  const std::string polygon = R"({"type": "Polygon", "coordinates": [[[0,0],[2,0],[2,2]]]})";
  EXPECT_THAT(read_step_texts(polygon), ElementsAre(testing::EndsWith("mode=include")));
  EXPECT_THAT(read_step_texts("[" + polygon + "," + polygon + "]"),
              ElementsAre(HasSubstr("Region 1"), HasSubstr("Region 2")));
}

TEST_F(RegionFiles, ShapesFollowTheGeometrySteps) {
  request.recipe = Steps{parse_step("crop x=1 y=1 width=20 height=10"), parse_step("rotate angle=90")};
  EXPECT_THAT(read_step_texts(make_roi_bytes(2)), ElementsAre(StartsWith("ellipse x=6 y=1 width=4 height=6 ")));
  request.recipe = Steps{parse_step("rotate angle=30")};
  EXPECT_THAT(read_step_texts(make_roi_bytes(1)), ElementsAre(StartsWith("polygon ")));
}

TEST_F(RegionFiles, ShapesOnSeveralPlanesNeedAPlane) {
  const std::string second = make_roi_bytes(1, {{58, 2}});
  EXPECT_EQ(read_step_texts(second).size(), 1U);
  const std::string set = make_roi_set({{"first.roi", make_roi_bytes(1, {{58, 1}})}, {"second.roi", second}});
  EXPECT_THAT(get_region_error(set), HasSubstr("--plane"));
  request.plane = 1;
  EXPECT_THAT(read_step_texts(set), ElementsAre(HasSubstr("name=second")));
  request.plane = 2;
  EXPECT_THAT(get_region_error(set), HasSubstr("no shape on plane 3"));
}

TEST_F(RegionFiles, ErrorsNameTheFileAndTheCause) {
  const std::string set = make_roi_set({{"b.roi", make_roi_bytes(1)}});
  std::string damaged_set = set;
  damaged_set[set.find("Iout") + 9] ^= 1;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is neither"},
      {make_roi_bytes(3), "only lines, points or text"},
      {make_roi_bytes(0, {{16, 3}}), "cut off"},
      {make_roi_bytes(0, {{16, 3}, {50, 1}}), "spline"},
      {make_roi_bytes(1, {{10, 500}, {14, 600}}), "no shape within the image of 37 x 23"},
      {make_roi_bytes(1, {{38, 3}}, encode_roi_floats({0, NAN, 0})), "coordinates must be"},
      {set.substr(0, set.size() - 30), "damaged"},
      {damaged_set, "b.roi cannot be unpacked"},
      {make_roi_set({{"a.tif", "II"}}), "without ImageJ ROIs"},
      {make_roi_set(std::vector(1001, std::pair<std::string, std::string>("b.roi", make_roi_bytes(1)))),
       "more than 1000"},
      {R"({"type": "Polygon", "coordinates": [[[0, 0], [1]]]})", "feature 1: a position"},
      {R"({"type": "Polygon", )", "not valid JSON"},
      {R"({"features": []})", "no shapes"}};
  for (const auto& [bytes, cause] : cases)
    EXPECT_THAT(get_region_error(bytes), testing::AllOf(HasSubstr("a.roi: "), HasSubstr(cause)));
}

}  // namespace
}  // namespace limen::test
