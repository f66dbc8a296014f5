#include <format>

#include "app/batch/input_listing.hpp"
#include "app/recipe_io/provenance.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Planes = std::vector<std::vector<float>>;

std::string make_root(std::string_view uuid, std::string_view content) {
  return std::format(R"(<?xml version="1.0"?><OME {}>{}</OME>)",
                     uuid.empty() ? "" : std::format(R"(UUID="urn:uuid:{}")", uuid), content);
}

std::string make_image(std::string_view attributes, std::string_view content, std::string_view name = "") {
  return std::format(R"(<Image Name="{}"><Pixels {}>{}</Pixels></Image>)", name, attributes, content);
}

std::string make_tiff_data(std::string_view attributes, std::string_view uuid, std::string_view file_name) {
  return std::format(R"(<TiffData {}><UUID FileName="{}">{}</UUID></TiffData>)", attributes, file_name, uuid);
}

/// 2 channels at 2 time points, split along `axis` between a.ome.tif and b.ome.tif.
std::string make_split_image(char axis) {
  return make_image(
      std::format(R"(SizeC="2" SizeT="2" PhysicalSizeX="3" DimensionOrder="XYZ{}")", axis == 'T' ? "CT" : "TC"),
      make_tiff_data(R"(PlaneCount="2")", "urn:uuid:a", "a.ome.tif") +
          make_tiff_data(std::format(R"(First{}="1" PlaneCount="2")", axis), "urn:uuid:b", "b.ome.tif"));
}

class Ome : public FileTest {
 protected:
  /// Page i is filled with `first_value` + i.
  Path write_pages(std::string_view name, int count, const std::string& description, int first_value = 0) const {
    std::vector<PageSpec> pages = make_numbered_pages(count, description);
    for (PageSpec& page : pages) page.pattern = make_constant_pattern(first_value++);
    return make_tiff(get_test_path(name), pages);
  }

  void write_set(char axis) const {
    write_pages("a.ome.tif", 2, make_root("a", make_split_image(axis)));
    write_pages("b.ome.tif", 2, make_root("b", make_split_image(axis)), 10);
  }

  Planes read_planes(std::string_view name) const { return get_first_pixels(ImageFile(get_test_path(name))); }
};

TEST_F(Ome, ReadsCompletePlanesOfPartialAcquisition) {
  const ImageFile file(
      write_pages("a.tif", 5, make_root("a", make_image(R"(SizeC="2" SizeT="2000000000")", "<TiffData/>"))));
  EXPECT_EQ(get_first_pixels(file), (Planes{{0, 1}, {2, 3}}));
  EXPECT_EQ(file.get_info().frame_count, 2);
  EXPECT_THAT(file.get_info().warnings, ElementsAre(HasSubstr("only 2 of the 2000000000 planes")));

  const ImageFile ragged(
      write_pages("b.tif", 6, make_root("b", make_image(R"(SizeC="2" SizeZ="2" SizeT="2")", "<TiffData/>"))));
  EXPECT_EQ(get_first_pixels(ragged), (Planes{{0, 1}, {2, 3}, {4, 5}}));
  EXPECT_FALSE(ragged.get_info().is_z_stack);
}

TEST_F(Ome, UuidMayBePaddedOrMissing) {
  for (const auto& [root_uuid, uuid, file_name] : {std::array{"a", "\n  URN:uuid:A ", "old.tif"},
                                                   {"", "urn:uuid:7", "a.tif"},
                                                   {"", "urn:uuid:7", "old.tif"},
                                                   {"a", "", "a.tif"}}) {
    write_pages("a.tif", 2,
                make_root(root_uuid, make_image(R"(SizeC="2")", make_tiff_data(R"(PlaneCount="2")", uuid, file_name))));
    EXPECT_EQ(read_planes("a.tif"), (Planes{{0, 1}})) << uuid << file_name;
  }
}

TEST_F(Ome, ImagesShareIfdsWithSeparateScales) {
  const ImageFile file(write_pages("a.tif", 2,
                                   make_root("a", make_image(R"(SizeC="2" PhysicalSizeX="1")", "<TiffData/>") +
                                                      make_image(R"(SizeC="2" PhysicalSizeX="4")", "<TiffData/>"))));
  EXPECT_EQ(get_first_pixels(file), (Planes{{0, 1}, {0, 1}}));
  EXPECT_EQ(file.get_info().get_plane_scale(1).calibration.pixel_size.width, 4);
}

TEST_F(Ome, IfdIndicesCountThumbnails) {
  for (const char* content : {R"(<TiffData IFD="1"/><TiffData IFD="2" FirstC="1"/>)", "<TiffData/>", ""}) {
    std::vector<PageSpec> pages = make_numbered_pages(3, make_root("a", make_image(R"(SizeC="2")", content)));
    pages[0].size = {4, 4};
    pages[0].tags = make_subfile_tag(FILETYPE_REDUCEDIMAGE);
    EXPECT_EQ(get_first_pixels(ImageFile(make_tiff(get_test_path("a.tif"), pages))), (Planes{{1, 2}})) << content;
  }
}

TEST_F(Ome, SkipsSlideLabel) {
  std::vector<PageSpec> pages =
      make_numbered_pages(2, make_root("a", make_image("", R"(<TiffData IFD="0"/>)") +
                                                make_image("", R"(<TiffData IFD="1"/>)", "label image")));
  pages[1].size = {4, 4};
  EXPECT_EQ(ImageFile(make_tiff(get_test_path("a.tif"), pages)).get_info().get_plane_count(), 1);
}

TEST_F(Ome, FileSetIsReadFromAnyMemberAndListedOnce) {
  for (const char axis : {'T', 'C'}) {
    write_set(axis);
    const Planes expected = axis == 'T' ? Planes{{0, 1}, {10, 11}} : Planes{{0, 10}, {1, 11}};
    EXPECT_EQ(read_planes("a.ome.tif"), expected);
    EXPECT_EQ(read_planes("b.ome.tif"), expected);
    for (const std::vector<Path>& paths :
         {std::vector{get_test_path("")}, std::vector{get_test_path("b.ome.tif"), get_test_path("a.ome.tif")}}) {
      const InputListing listing = list_inputs(paths);
      EXPECT_THAT(listing.files, ElementsAre(get_test_path("a.ome.tif")));
      EXPECT_THAT(listing.companion_files, ElementsAre(get_test_path("b.ome.tif")));
    }
  }
}

TEST_F(Ome, BinaryOnlyFilesUseTheMetadataOfATiffOrACompanion) {
  const auto make_link = [](const char* uuid, const char* file_name, const char* metadata_uuid) {
    return make_root(uuid,
                     std::format(R"(<BinaryOnly MetadataFile="{}" UUID="urn:uuid:{}"/>)", file_name, metadata_uuid));
  };
  write_set('T');
  write_pages("b.ome.tif", 2, make_link("b", "a.ome.tif", "a"), 10);
  EXPECT_EQ(read_planes("b.ome.tif"), (Planes{{0, 1}, {10, 11}}));

  write_pages("a.ome.tif", 2, make_link("a", "set.companion.ome", "c"));
  write_pages("b.ome.tif", 2, make_link("b", "set.companion.ome", "c"), 10);
  EXPECT_THAT(get_read_error(get_test_path("a.ome.tif")), HasSubstr("set.companion.ome, which is missing"));
  write_test_file("set.companion.ome", make_root("c", make_split_image('C')));
  EXPECT_EQ(read_planes("b.ome.tif"), (Planes{{0, 10}, {1, 11}}));
  EXPECT_THAT(list_inputs(std::vector{get_test_path("set.companion.ome"), get_test_path("")}).files,
              ElementsAre(get_test_path("a.ome.tif")));
}

TEST_F(Ome, RenamedFilesAreFoundByUuid) {
  write_set('C');
  rename(get_test_path("a.ome.tif"), get_test_path("x.tif"));
  rename(get_test_path("b.ome.tif"), get_test_path("y.tif"));
  const ImageFile file(get_test_path("y.tif"));
  EXPECT_EQ(get_first_pixels(file), (Planes{{0, 10}, {1, 11}}));
  EXPECT_THAT(file.get_info().warnings, IsEmpty());
}

TEST_F(Ome, ReportsMissingOrMismatchedMemberFile) {
  write_set('T');
  write_pages("b.ome.tif", 2, make_root("other", make_image("", "<TiffData/>")));
  EXPECT_EQ(read_planes("a.ome.tif"), (Planes{{0, 1}}));
  EXPECT_THAT(list_inputs(std::vector{get_test_path("a.ome.tif")}).notes,
              ElementsAre(HasSubstr("missing files: b.ome.tif")));

  write_set('C');
  remove(get_test_path("b.ome.tif"));
  EXPECT_THAT(get_read_error(get_test_path("a.ome.tif")), HasSubstr("all its channels; missing files: b.ome.tif"));
}

TEST_F(Ome, RejectsMemberModifiedAfterOpening) {
  write_set('T');
  const ImageFile file(get_test_path("a.ome.tif"));
  write_pages("b.ome.tif", 3, {});
  EXPECT_THAT([&] { file.decode_plane(1); },
              ::testing::ThrowsMessage<FileError>(HasSubstr("b.ome.tif: the file has changed")));
}

TEST_F(Ome, ImageHashCoversEveryFileOfTheSet) {
  write_set('T');
  const std::string hash = hash_image(ImageFile(get_test_path("a.ome.tif")));
  write_pages("b.ome.tif", 2, make_root("b", make_split_image('T')), 20);
  EXPECT_NE(hash_image(ImageFile(get_test_path("a.ome.tif"))), hash);
}

TEST_F(Ome, RejectsInvalidXml) {
  EXPECT_THAT(get_read_error(write_pages("a.tif", 2, R"(<OME><Image><Pixels SizeC="2">)")),
              HasSubstr("OME-XML is invalid"));
}

}  // namespace
}  // namespace limen::test
