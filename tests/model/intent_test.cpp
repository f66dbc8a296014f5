// Edits preserve the user's intent for strokes, automatic foregrounds and size limits.

#include <format>
#include <vector>

#include "app/model/preview/preview_queries.hpp"
#include "tests/model/session_fixture.hpp"
#include "tests/window/job_scenes.hpp"

namespace limen::gui {
namespace {

class IntentTest : public SessionTest {
 protected:
  void SetUp() override { start_session(BackendChoice::automatic); }

  void open_page(std::initializer_list<std::string_view> steps) {
    session->loader.open_paths({scene::DocumentPage::write_image(get_path("page.pgm"))});
    wait_until_idle();
    set_steps(steps);
  }

  /// Draws a positive stroke 10 pixels wide along a letter stem 4 pixels wide, and a negative stroke between two text
  /// lines.
  void fit_with_wide_brush() {
    get_document().strokes = {{true, 0, 5, {{245, 133}, {245, 147}}}, {false, 0, 5, {{200, 160}, {300, 160}}}};
    PreviewQueries queries(*session);
    queries.start_fitting();
    wait_until_idle([&] {
      queries.begin_frame();
      queries.end_frame();
      return !queries.is_busy();
    });
    if (const RecipeProposal* proposal = queries.get_proposal()) {
      const MaskStatistics proposed = proposal->after.statistics;
      queries.apply_proposal();
      wait_until_idle();
      EXPECT_EQ(get_area_fraction(), proposed.area_fraction);
    }
    EXPECT_GT(queries.get_error_masks()->confusion.compute_f_measure(), 0.95);
  }

  double get_area_fraction() { return compute_mask_statistics(get_preview()->final_result).area_fraction; }
};

TEST_F(IntentTest, WideBrushLeavesGoodRecipeUnchanged) {
  open_page({"ink"});
  const EvaluationRequest before = session->previews.make_current_request();
  fit_with_wide_brush();
  EXPECT_TRUE(session->previews.make_current_request() == before);
}

TEST_F(IntentTest, WideBrushCorrectsBadRecipe) {
  open_page({"auto"});
  fit_with_wide_brush();
  const BitMask& mask = get_preview()->final_result.mask.get_bits();
  EXPECT_TRUE(mask.fetch_bit(245, 135));
  EXPECT_FALSE(mask.fetch_bit(242, 135)) << "background under the positive stroke must not be selected";
}

TEST_F(IntentTest, AppliedStackProposalMatchesItsPreview) {
  const ImageFile discs(scene::write_image(get_path("discs.pgm")));
  ImageExport stack(OutputKind::image, get_path("stack.tif"), discs.get_info(), 2, {});
  for (const ImageFile& plane : {discs, ImageFile(scene::write_pnm(get_path("bright.pgm"), scene::size, 1, 65535, 50,
                                                                   [](int x, int, int) { return 100 * x; }))}) {
    stack.add_entry(run_steps(get_cpu_backend(), plane.decode_plane(0), {}));
  }
  stack.commit_file();
  session->loader.open_paths({get_path("stack.tif")});
  wait_until_idle();
  get_document().plane = 0;
  set_steps({"auto scope=stack foreground=bright"});
  const auto make_stroke = [](bool is_positive, int disc) {
    return Stroke{is_positive, 0, 5, {{float(scene::get_disc_x(disc)), scene::disc_y}}};
  };
  get_document().strokes = {make_stroke(true, 3), make_stroke(false, 2)};
  PreviewQueries queries(*session);
  queries.start_fitting();
  wait_until_idle([&] {
    queries.begin_frame();
    queries.end_frame();
    return !queries.is_busy();
  });
  ASSERT_TRUE(queries.get_proposal());
  EXPECT_EQ(queries.get_proposal()->after.statistics.object_count, 3U);
  queries.apply_proposal();
  wait_until_idle();
  EXPECT_EQ(get_object_count(), 3U);
}

TEST_F(IntentTest, NewThresholdInheritsResolvedForeground) {
  for (const std::string_view step_id : {"sauvola", "blobs"}) {
    open_page({"ink"});
    const Preview& preview = *get_preview();
    get_document().get_steps().add_step(make_step(step_id), {},
                                        resolve_recipe_foreground(preview.get_steps(), preview.final_result));
    wait_until_idle();
    EXPECT_EQ(get_stated_foreground(get_document().get_steps().get_enabled_steps()), Foreground::dark);
    EXPECT_LT(get_area_fraction(), 0.5);
  }
}

TEST_F(IntentTest, ChangingPixelSizePreservesSelectedObjects) {
  open_scene({"auto"});
  const uint64_t area = get_preview()->final_result.mask.get_pixel_count() / scene::disc_count;
  set_steps({"auto", std::format("keep measure=area min={0} max={0}", area), "keep measure=centroid_x min=100",
             "keep measure=circularity min=0.5"});
  const uint32_t expected_count = get_object_count();
  ASSERT_GT(expected_count, 0U);
  ASSERT_LT(expected_count, uint32_t{scene::disc_count});
  Document& document = get_document();
  const Step area_limit = get_document().get_steps().get_enabled_steps()[1];
  for (const PixelSize& size : std::vector<PixelSize>{{0.65, 0.65, "µm"}, {0.0123, 0.013, "mm"}, {7, 7, "nm"}}) {
    document.set_pixel_size_override(size);
    wait_until_idle();
    EXPECT_EQ(get_object_count(), expected_count) << size.unit;
    EXPECT_EQ(LimitEditor(get_document().get_steps().get_enabled_steps()[1], document.get_scale()).get_unit_label(),
              size.unit + "²");
  }
  document.set_pixel_size_override({});
  EXPECT_EQ(format_step(get_document().get_steps().get_enabled_steps()[1]), format_step(add_pixel_units(area_limit)));
}

}  // namespace
}  // namespace limen::gui
