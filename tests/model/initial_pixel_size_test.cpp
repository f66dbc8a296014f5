#include <gmock/gmock.h>

#include "app/batch/batch.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

class InitialPixelSizeTest : public SessionTest {
 protected:
  fs::path export_image(OutputKind output, const std::string& name, const fs::path& source,
                        EvaluationRequest evaluation) const {
    batch::Batch({.files = {source},
                  .evaluation = std::move(evaluation),
                  .images = {{output, name}},
                  .output_directory = get_path("")})
        .process_files();
    return get_path(name);
  }

  /// A PNG of 254 DPI.
  fs::path write_scan() const {
    return export_image(OutputKind::image, "scan.png", scene::write_image(get_path("discs.pgm")),
                        {.image = {}, .pixel_size = PixelSize{0.1, 0.1, "mm"}});
  }

  const PixelSize scan_pixel_size{25.4 / 254, 25.4 / 254, "mm"};
};

TEST_F(InitialPixelSizeTest, AppliesToEveryImageWithoutBeingAnEdit) {
  const PixelSize expected{0.5, 0.5, "µm"};
  session->loader.set_initial_pixel_size({expected});
  session->loader.open_paths({scene::write_image(get_path("a.pgm")), scene::write_image(get_path("b.pgm"))});
  wait_until_idle();
  ASSERT_EQ(session->documents.get_documents().size(), 2);
  for (const Document& document : session->documents.get_documents()) {
    EXPECT_EQ(document.get_pixel_size(), expected);
    EXPECT_FALSE(document.is_edited());
  }
}

TEST_F(InitialPixelSizeTest, AdoptsPrintResolutionOrReportsItsAbsence) {
  session->loader.set_initial_pixel_size({.adopts_dpi = true});
  session->loader.open_paths({write_scan(), get_path("discs.pgm")});
  wait_until_idle();
  EXPECT_EQ(session->documents.get_documents()[0].pixel_size_override, scan_pixel_size);
  EXPECT_EQ(session->documents.get_documents()[1].pixel_size_override, std::nullopt);
  EXPECT_THAT(session->notices.get_notices().back().text, testing::HasSubstr("discs.pgm: --pixel-size dpi needs"));
}

TEST_F(InitialPixelSizeTest, DroppedMaskRestoresAdoptedResolution) {
  session->loader.open_paths({export_image(OutputKind::mask, "mask.tif", write_scan(),
                                           {.image = {}, .recipe = parse_steps({"auto"}), .adopts_dpi = true})},
                             true);
  wait_until_idle();
  EXPECT_EQ(get_document().pixel_size_override, scan_pixel_size);
}

}  // namespace
}  // namespace limen::gui
