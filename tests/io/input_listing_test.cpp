#include "app/batch/input_listing.hpp"

#include "app/export/export.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

class Listing : public FileTest {
 protected:
  Listing() { make_tiff(get_test_path("a.tif"), {{}}); }

  void write_output(OutputKind output, std::string_view name, std::string_view source) const {
    const ImageFile file(get_test_path(source));
    StepResult step_result;
    step_result.gray = step_result.unfiltered = GrayImage(file.decode_plane(0).channels[0], {});
    step_result.mask = Mask(BitMask::make_zeros(step_result.gray.get_backend(), step_result.gray.get_size()));
    create_directories(get_test_path(name).parent_path());
    ImageExport writer(output, get_test_path(name), file.get_info(), 1, {}, 0, Provenance{get_test_path(source)});
    writer.add_entry(step_result);
    writer.commit_file();
  }

  InputListing list_named_inputs(std::initializer_list<std::string_view> names) const {
    std::vector<Path> paths;
    for (const std::string_view name : names) paths.push_back(get_test_path(name));
    return list_inputs(paths);
  }
};

TEST_F(Listing, SubdirectoriesAndSkippedImagesAreReported) {
  create_directory(get_test_path("well"));
  create_directory(get_test_path(".git"));
  make_tiff(get_test_path(".hidden.tif"), {{}});
  write_test_file("._a.tif", "attributes");
  write_test_file("scan.nii.gz", "compressed");
  write_test_file("sky", "SIMPLE  = T");
  write_test_file("notes.txt", "no image");
  const InputListing listing = list_named_inputs({""});
  EXPECT_THAT(listing.files, ElementsAre(get_test_path("a.tif")));
  EXPECT_THAT(listing.notes,
              ElementsAre(EndsWith("hidden images: .hidden.tif"), EndsWith("does not read: scan.nii.gz, sky"),
                          EndsWith("subdirectories: well")));
  EXPECT_THAT(listing.errors, IsEmpty());
  EXPECT_THAT(list_named_inputs({"well"}).errors, ElementsAre(HasSubstr("no images")));
}

TEST_F(Listing, SkipsSidecars) {
  for (const char* name : {"a.tif.ovr", "a.tif.msk", "a.tif.msk.ovr", "cells.msk"})
    make_tiff(get_test_path(name), {{}});
  const InputListing listing = list_named_inputs({""});
  EXPECT_THAT(listing.files, ElementsAre(get_test_path("a.tif"), get_test_path("cells.msk")));
  EXPECT_THAT(listing.notes, ElementsAre(EndsWith("sidecars: a.tif.msk, a.tif.msk.ovr, a.tif.ovr")));
  EXPECT_THAT(list_named_inputs({"a.tif", "a.tif.ovr"}).files, ElementsAre(get_test_path("a.tif")));
  EXPECT_THAT(list_named_inputs({"a.tif.ovr"}).files, ElementsAre(get_test_path("a.tif.ovr")));
}

TEST_F(Listing, SkipsOutputsInSourceDirectoryUnlessExplicit) {
  write_output(OutputKind::mask, "a-mask.png", "a.tif");
  write_output(OutputKind::image, "a-image.tif", "a.tif");
  EXPECT_THAT(list_named_inputs({""}).files, ElementsAre(get_test_path("a.tif")));
  EXPECT_THAT(list_named_inputs({""}).notes, ElementsAre(EndsWith("own outputs: a-image.tif, a-mask.png")));
  EXPECT_THAT(list_named_inputs({"", "a-mask.png"}).files,
              ElementsAre(get_test_path("a.tif"), get_test_path("a-mask.png")));
  EXPECT_THAT(
      list_inputs(std::vector{get_test_path("a.tif"), get_test_path("a-image.tif")}, {}, NamedOutputs::skip).files,
      ElementsAre(get_test_path("a.tif")));
  rename(get_test_path("a.tif"), get_test_path("renamed.tif"));
  EXPECT_THAT(list_named_inputs({""}).files, ElementsAre(get_test_path("a-image.tif"), get_test_path("renamed.tif")));
}

TEST_F(Listing, DirectoryOfOutputsIsRead) {
  write_output(OutputKind::mask, "out/a-mask.png", "a.tif");
  write_output(OutputKind::image, "out/b.tif", "a.tif");
  write_output(OutputKind::mask, "out/b-mask.png", "out/b.tif");
  EXPECT_THAT(list_named_inputs({"out"}).files,
              ElementsAre(get_test_path("out/a-mask.png"), get_test_path("out/b.tif")));
}

}  // namespace
}  // namespace limen::test
