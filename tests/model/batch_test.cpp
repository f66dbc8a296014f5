#include <gmock/gmock.h>

#include <format>
#include <thread>

#include "app/model/sheet/batch_export.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class BatchGridTest : public SessionTest {
 protected:
  /// Writes a row of `dot_count` isolated pixels with the values 101, 102, ...
  fs::path write_dot_image(const std::string& name, int dot_count) const {
    create_directories(get_path(name).parent_path());
    std::ofstream file(get_path(name));
    file << "P2 200 1 255\n";
    for (int i = 0; i < 100; ++i) file << (i < dot_count ? 101 + i : 0) << " 0\n";
    return get_path(name);
  }

  void open_dot_images(std::initializer_list<int> counts) {
    std::vector<fs::path> files;
    for (const int dot_count : counts)
      files.push_back(write_dot_image(std::format("in/{}.pgm", files.size()), dot_count));
    session->loader.open_paths(files);
    wait_until_idle();
    set_steps({"threshold low=1"});
  }

  /// Returns the object counts in display order, with the first two tiles visible.
  std::vector<int> wait_for_object_counts(BatchGrid& grid) {
    for (grid.update_tiles(0, 2, {50, 50}, false); grid.is_busy(); grid.update_tiles(0, 2, {50, 50}, false)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    std::vector<int> counts;
    for (const size_t index : grid.get_display_order()) {
      const auto& totals = grid.get_tiles()[index].result->counts;
      counts.push_back(totals ? int(totals->object_count) : -1);
    }
    return counts;
  }

  std::string get_last_notice() { return session->notices.get_notices().back().text; }
};

TEST_F(BatchGridTest, UpdatesAllTilesAndMakesThumbnailsOnlyForVisibleOnes) {
  open_dot_images({10, 20, 30});
  BatchGrid grid(session->documents, session->compute, session->scheduler);
  grid.show_grid();
  EXPECT_THAT(wait_for_object_counts(grid), ElementsAre(10, 20, 30));
  EXPECT_EQ(grid.get_tiles()[1].result->thumbnails->mask.size, (Size{50, 1}));
  EXPECT_EQ(grid.get_tiles()[2].result->thumbnails, nullptr);

  for (int low = 100; low <= 116; ++low) {
    set_parameter_value(get_document().get_steps().find_threshold_entry()->filter, "low", low);
    grid.update_tiles(0, 2, {40 + low % 2, 50}, true);
  }
  EXPECT_THAT(wait_for_object_counts(grid), ElementsAre(0, 5, 15));
  session->documents.close_document(1);
  EXPECT_THAT(wait_for_object_counts(grid), ElementsAre(0, 15));
}

TEST_F(BatchGridTest, UsesPerImageStepsAndOpensTileWithoutEditing) {
  open_dot_images({10, 20});
  set_steps({"threshold low=106"});
  get_document().history.record_edits(get_document());
  BatchGrid grid(session->documents, session->compute, session->scheduler);
  grid.show_grid();
  EXPECT_THAT(wait_for_object_counts(grid), ElementsAre(5, 15));
  grid.open_document(1);
  wait_until_idle();
  EXPECT_EQ(get_object_count(), 20U);

  set_steps({"threshold low=119"});
  get_document().history.record_edits(get_document());
  grid.show_grid();
  EXPECT_THAT(wait_for_object_counts(grid), ElementsAre(5, 2));
}

TEST_F(BatchGridTest, SortsOutliersFirstWithReason) {
  open_dot_images({20, 22, 2, 21, 19, 90, 20, 23});
  fs::remove(get_path("in/7.pgm"));
  BatchGrid grid(session->documents, session->compute, session->scheduler);
  grid.show_grid();
  grid.sorts_outliers_first = true;
  EXPECT_THAT(std::span<const int>(wait_for_object_counts(grid)).first(3), ElementsAre(-1, 2, 90));
  EXPECT_EQ(grid.count_outlier_tiles(), 3U);
  EXPECT_EQ(grid.get_tiles()[2].outlier_score.reason, "Little foreground");
  EXPECT_THAT(grid.get_tiles()[7].result->message, HasSubstr("7.pgm"));
}

TEST_F(BatchGridTest, ExportUsesUniqueNamesAndDoesNotOverwrite) {
  session->loader.open_paths(
      {write_dot_image("A1/dapi.pgm", 2), write_dot_image("A2/dapi.pgm", 3), write_dot_image("A3/dapi.pgm", 4)});
  wait_until_idle();
  fs::remove(get_path("A3/dapi.pgm"));
  const BatchGrid grid(session->documents, session->compute, session->scheduler);
  const batch::Request request =
      make_export_request(grid.make_export_jobs(), {"labels", "summary"}, get_path("results"));
  session->saver.start_batch_export(request);
  wait_until_idle();
  EXPECT_THAT(get_last_notice(), HasSubstr("Exported 2 of 3 images"));
  EXPECT_EQ(ImageFile(get_path("results/A2-dapi-labels.tif")).decode_plane(0).channels[0].fetch_pixel(4, 0), 3);
  EXPECT_TRUE(exists(get_path("results/summary.csv")));

  session->saver.start_batch_export(request);
  wait_until_idle();
  EXPECT_THAT(get_last_notice(), HasSubstr("holds earlier results"));
  EXPECT_EQ(find_unused_directory_name(get_path("")), "results-2");
}

TEST_F(BatchGridTest, ASavedMaskRestoresItsImageStepsAndPixelSize) {
  open_scene({"threshold low=3000"});
  get_document().pixel_size_override = PixelSize{0.5, 0.5, "µm"};
  const EvaluationRequest saved = session->previews.make_current_request();
  session->saver.start_save({get_save_kinds().front(), saved}, get_path("mask.png"));
  wait_until_idle();

  start_session();
  session->loader.open_paths({get_path("mask.png")}, /*restores_provenance=*/true);
  wait_until_idle();
  EXPECT_EQ(get_document().get_name(), "discs.pgm");
  EXPECT_EQ(get_document().pixel_size_override, saved.pixel_size);
  EXPECT_EQ(get_object_count(), 2U);
  session->loader.open_paths({get_path("mask.png")});
  wait_until_idle();
  EXPECT_EQ(get_document().get_name(), "mask.png");

  start_session();
  fs::rename(get_path("discs.pgm"), get_path("moved.pgm"));
  session->loader.open_paths({get_path("mask.png")}, /*restores_provenance=*/true);
  wait_until_idle();
  EXPECT_THAT(get_last_notice(), HasSubstr("discs.pgm"));
  session->loader.open_paths({get_path("moved.pgm")});
  wait_until_idle();
  EXPECT_EQ(get_object_count(), 2U);
}

}  // namespace
}  // namespace limen::gui
