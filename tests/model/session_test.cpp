#include "app/model/session/session.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "app/model/editing/handles.hpp"
#include "app/model/session/directory_browser.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

TEST_F(SessionTest, NewImageGetsOtsuAndAutoContrast) {
  open_scene();
  EXPECT_EQ(format_step(get_document().get_steps().get_enabled_steps().at(0)),
            format_step(parse_step("auto method=otsu foreground=auto")));
  EXPECT_EQ(get_object_count(), 6U);
  EXPECT_EQ(get_preview()->original.contrast.black, 100);
  EXPECT_EQ(get_preview()->original.contrast.white, scene::get_disc_value(5));
}

TEST_F(SessionTest, PreviewsLastOfRapidChanges) {
  open_scene({"threshold"});
  for (int low = 0; low <= 3000; low += 10) {
    set_parameter_value(get_document().get_steps().find_threshold_entry()->filter, "low", low);
    session->previews.update_preview();
  }
  wait_until_idle();
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(SessionTest, ReportsFailingStepAndShowsPrecedingResult) {
  open_scene({"auto", "gaussian", "open"});
  const Preview& preview = *get_preview();
  EXPECT_EQ(preview.outcome, Preview::Outcome::step_failed);
  EXPECT_EQ(preview.completed_step_count, 1U);
  EXPECT_TRUE(preview.error.contains("gaussian"));
  EXPECT_EQ(get_object_count(), 6U);
}

TEST_F(SessionTest, DeletedFileRetainsStepsAndReopens) {
  open_scene({"threshold low=3000"});
  session->loader.open_paths({scene::write_image(get_path("other.pgm"))});
  wait_until_idle();
  fs::remove(get_path("discs.pgm"));
  session->documents.select_document(0);
  wait_until_idle();
  EXPECT_EQ(get_preview(), nullptr);
  EXPECT_TRUE(session->previews.get_preview()->error.contains("discs.pgm"));

  open_scene();
  EXPECT_EQ(session->documents.get_documents().size(), 2U);
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(SessionTest, ClosingDuringPreviewPreservesOtherDocuments) {
  session->loader.open_paths({scene::write_image(get_path("a.pgm")), scene::write_image(get_path("b.pgm")),
                              scene::write_image(get_path("c.pgm"))});
  wait_until_idle();
  session->documents.select_document(2);
  session->previews.update_preview();
  session->documents.close_document(2);
  session->documents.close_document(0);
  wait_until_idle();
  EXPECT_EQ(get_image_file(*get_preview()->request.image).get_path(), get_path("b.pgm"));
  session->documents.close_document(0);
  wait_until_idle();
  EXPECT_EQ(session->previews.get_preview(), nullptr);
  open_scene();
  EXPECT_EQ(get_object_count(), 6U);
}

TEST_F(SessionTest, ReportsGpuFailureAndFallsBackToCpu) {
  start_session(BackendChoice::automatic);
  open_scene({"threshold low=3000"});
  session->previews.fall_back_to_cpu("out of memory");
  wait_until_idle();
  ASSERT_NE(get_preview(), nullptr);
  EXPECT_EQ(get_object_count(), 2U);
  EXPECT_EQ(get_preview()->request.backend, BackendChoice::cpu);
  EXPECT_TRUE(session->notices.get_notices().back().text.contains("out of memory"));
}

TEST_F(SessionTest, QuittingFinishesASaveWithTheStepsOfItsRequest) {
  open_scene({"threshold low=2000"});
  session->saver.start_save({get_save_kinds().front(), session->previews.make_current_request()}, get_path("mask.png"));
  get_document().get_steps() = StepList();
  session.reset();
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("mask.png"), 2000), 0);
}

TEST_F(SessionTest, EveryKindSavesUnderItsSuggestedName) {
  open_scene();
  for (const SaveKind& kind : get_save_kinds()) {
    const SaveRequest request{kind, session->previews.make_current_request()};
    session->saver.start_save(request, get_path(request.suggest_file_name()));
    wait_until_idle();
    EXPECT_EQ(session->notices.get_notices().back().kind, Notice::Kind::success)
        << session->notices.get_notices().back().text;
    EXPECT_GT(fs::file_size(get_path(request.suggest_file_name())), 0U);
  }
}

TEST_F(SessionTest, EverySampleSelectsSomeOfItsImage) {
  for (const Sample& sample : get_samples()) {
    session->loader.open_sample(sample);
    wait_until_idle();
    const StepResult& step_result = get_preview()->final_result;
    EXPECT_EQ(get_document().get_name(), sample.file_name);
    EXPECT_GT(step_result.mask.get_pixel_count(), 0U) << sample.title;
    EXPECT_LT(step_result.mask.get_pixel_count(), step_result.gray.get_valid_pixel_count() / 2) << sample.title;
  }
}

TEST_F(SessionTest, ColourShowsUntilAChannelIsChosen) {
  session->loader.open_sample(get_samples().back());
  wait_until_idle();
  EXPECT_EQ(get_preview()->original.channels.size(), 3U);
  get_document().get_steps().set_channel(3);
  wait_until_idle();
  const Preview& preview = *get_preview();
  ASSERT_EQ(preview.original.channels.size(), 1U);
  EXPECT_EQ(preview.original.channels[0].get_data_address(),
            preview.final_result.source.channels[2].get_data_address());
}

TEST_F(SessionTest, MeasureSliderSpansInputObjects) {
  open_scene({"threshold low=2000", "keep measure=mean min=3000"});
  EXPECT_EQ(get_object_count(), 2U);
  EXPECT_EQ(get_preview()->get_slider_context(1).value_range.low, scene::get_disc_value(2));
  EXPECT_EQ(get_preview()->get_slider_context(1).value_range.high, scene::get_disc_value(5));
}

TEST_F(SessionTest, AutomaticHandleIsStableWhilePreviewIsStale) {
  open_scene();
  Step& step = get_document().get_steps().find_threshold_entry()->filter;
  for (const double level : {1000.0, 2500.0}) {
    drag_handle(step, get_threshold_handles(step, *get_preview()).at(0), level, *get_preview());
    EXPECT_EQ(get_threshold_handles(step, *get_preview()).at(0).level, level);
  }
  wait_until_idle();
  EXPECT_EQ(get_preview()->final_result.threshold_bounds->threshold, 2500);
}

TEST_F(SessionTest, DraggingBoundOffHistogramUnsetsIt) {
  open_scene({"threshold low=1000 high=2000"});
  Step& step = get_document().get_steps().find_threshold_entry()->filter;
  drag_handle(step, get_threshold_handles(step, *get_preview()).at(1), 1e6, *get_preview());
  EXPECT_EQ(format_step(step), "threshold low=1000 high=none exclude=none");
}

TEST(AutoContrast, IgnoresHotPixelAndHasNonzeroWidth) {
  Histogram histogram{.counts = std::vector<uint64_t>(60'000)};
  std::fill_n(histogram.counts.begin(), 400, 1000);
  histogram.counts.back() = 1;
  EXPECT_EQ(compute_auto_contrast(histogram).white, 399);
  for (const double only_value : {0.0, 5.0, -5.0}) {
    const Contrast contrast = compute_auto_contrast({.origin = only_value, .counts = {9}});
    EXPECT_LT(contrast.black, contrast.white);
  }
}

TEST(DirectoryBrowser, ListsDirectoriesFirstAndIsUnchangedOnError) {
  const TemporaryDirectory directory;
  for (const char* name : {"10.png", "9.png", ".hidden"}) std::ofstream(directory.get_path() / name).put('x');
  fs::create_directory(directory.get_path() / "z");
  DirectoryBrowser browser;
  browser.change_directory(directory.get_path());
  EXPECT_THROW(browser.change_directory(directory.get_path() / "missing"), FileError);

  browser.select_entry(0, DirectoryBrowser::SelectionMode::replace);
  browser.select_entry(2, DirectoryBrowser::SelectionMode::extend);
  EXPECT_EQ(browser.get_selected_paths(),
            (std::vector{browser.resolve_path("z"), browser.resolve_path("9.png"), browser.resolve_path("10.png")}));
}

}  // namespace
}  // namespace limen::gui
