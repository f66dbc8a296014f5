// Tests of undo, autosave, reloading and cancellation.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/editing/region_shape.hpp"
#include "app/model/persistence/session_autosaver.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

class PersistenceTest : public SessionTest {
 protected:
  /// Runs the end-of-frame updates until all autosave I/O has completed.
  void wait_for_autosave() {
    wait_until_idle([&] {
      if (Document* document = session->documents.get_current_document()) document->history.record_edits(*document);
      autosaver->save_changes();
      return !autosaver->is_busy();
    });
  }

  void restart_session() {
    autosaver.reset();
    start_session();
    autosaver.emplace(*session, get_path("state"));
    wait_for_autosave();
  }

  void SetUp() override { restart_session(); }

  size_t count_state_files(std::string_view substring) const {
    return std::ranges::count_if(fs::directory_iterator(get_path("state")), [&](const fs::directory_entry& entry) {
      return entry.path().filename().native().contains(substring);
    });
  }

  std::optional<SessionAutosaver> autosaver;
};

TEST(History, UndoIsUnlimitedAndNewEditClearsRedo) {
  Edits edits{LayerList(parse_steps({"threshold low=0"}))};
  History history(edits);
  const auto get_low_bound = [&] {
    return *find_field_by_key(edits.get_steps().get_entries()[0].filter, "low")->value;
  };
  for (int i = 1; i <= 1000; ++i) {
    set_parameter_value(edits.get_steps().get_entries()[0].filter, "low", i);
    history.record_edits(edits);
    history.record_edits(edits);
  }
  for (int i = 0; i < 1000; ++i) history.undo_edit(edits);
  EXPECT_EQ(get_low_bound(), 0);
  EXPECT_FALSE(history.can_undo());
  history.redo_edit(edits);
  EXPECT_EQ(get_low_bound(), 1);
  edits.get_steps().get_entries()[0].is_enabled = false;
  history.record_edits(edits);
  EXPECT_FALSE(history.can_redo());
}

TEST_F(PersistenceTest, RestoresAllEditsWithoutDuplicatingSnapshot) {
  const fs::path non_utf8_path = scene::write_image(get_path("a \"\xFF\n.pgm"));
  session->loader.open_sample(get_samples().front());
  session->loader.open_paths({non_utf8_path});
  wait_until_idle();
  set_steps({"polygon points=1,2;300,4;50,160", "gaussian sigma=0.3", "threshold low=2000"});
  Document& document = get_document();
  document.get_steps().get_entries()[1].is_enabled = false;
  document.pixel_size_override = {0.25, 0.5, "µm"};
  document.perturbation = {"threshold", 7};
  document.strokes = {{false, 0, 2.5, {{1.25, 2}, {3, 4}}}};
  session->loader.load_ground_truth(scene::write_image(get_path("truth.pgm")), scene::size, true);
  wait_for_autosave();
  Edits before = document;

  restart_session();
  ASSERT_EQ(autosaver->get_recoverable_sessions().size(), 1U);
  EXPECT_EQ(autosaver->get_recent_paths().front(), non_utf8_path);
  autosaver->restore_session(0);
  wait_for_autosave();
  ASSERT_EQ(session->documents.get_documents().size(), 2U);
  EXPECT_EQ(session->documents.get_documents()[0].get_name(), get_samples().front().file_name);
  before.ground_truth = get_document().ground_truth;
  EXPECT_TRUE(before == get_document());
  EXPECT_TRUE(before.ground_truth->is_inverted && before.ground_truth->mask);

  restart_session();
  EXPECT_EQ(autosaver->get_recoverable_sessions().size(), 1U) << "the new snapshot must replace the restored one";
}

TEST_F(PersistenceTest, RetainsSnapshotOfMissingImage) {
  open_scene({"threshold low=3000"});
  wait_for_autosave();
  fs::remove(get_path("discs.pgm"));
  restart_session();
  autosaver->restore_session(0);
  wait_for_autosave();
  EXPECT_EQ(session->notices.get_notices().back().kind, Notice::Kind::error);

  scene::write_image(get_path("discs.pgm"));
  restart_session();
  autosaver->restore_session(0);
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(PersistenceTest, OpeningImageDoesNotSupersedeItsSnapshot) {
  open_scene({"threshold low=3000"});
  wait_for_autosave();
  restart_session();
  open_scene();
  wait_for_autosave();
  restart_session();
  EXPECT_EQ(autosaver->get_recoverable_sessions().size(), 1U);

  open_scene();
  session->loader.open_paths({scene::write_image(get_path("other.pgm"))});
  wait_until_idle();
  set_steps({"threshold low=1"});
  wait_for_autosave();
  restart_session();
  open_scene();
  wait_for_autosave();
  ASSERT_EQ(autosaver->get_recoverable_sessions().size(), 2U);
  ASSERT_TRUE(autosaver->get_offer());
  autosaver->restore_offer();
  wait_for_autosave();
  EXPECT_EQ(session->documents.get_documents().size(), 1U);
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(PersistenceTest, PartialRestoreRetainsEditsOfMissingImage) {
  open_scene({"threshold low=3000"});
  session->loader.open_paths({scene::write_image(get_path("missing.pgm"))});
  wait_until_idle();
  set_steps({"threshold low=2000"});
  wait_for_autosave();
  fs::remove(get_path("missing.pgm"));
  restart_session();
  autosaver->restore_offer();
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);

  session->loader.open_paths({scene::write_image(get_path("missing.pgm"))});
  wait_for_autosave();
  ASSERT_TRUE(autosaver->get_offer());
  autosaver->restore_offer();
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 4U);
}

TEST_F(PersistenceTest, RetainsPathOfMissingGroundTruth) {
  open_scene({"threshold low=3000"});
  session->loader.load_ground_truth(scene::write_image(get_path("truth.pgm")), scene::size);
  wait_for_autosave();
  fs::remove(get_path("truth.pgm"));
  restart_session();
  autosaver->restore_offer();
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);

  scene::write_image(get_path("truth.pgm"));
  restart_session();
  autosaver->restore_offer();
  wait_for_autosave();
  EXPECT_TRUE(get_document().has_ground_truth());
}

TEST_F(PersistenceTest, LinksToOneFileHaveSeparateEdits) {
  open_scene({"threshold low=3000"});
  fs::create_symlink(get_path("discs.pgm"), get_path("link.pgm"));
  session->loader.open_paths({get_path("link.pgm")});
  wait_until_idle();
  set_steps({"threshold low=2000"});
  wait_for_autosave();
  restart_session();
  session->loader.open_paths({get_path("discs.pgm"), get_path("link.pgm"), get_path("./discs.pgm")});
  wait_for_autosave();
  autosaver->restore_offer();
  wait_for_autosave();
  ASSERT_EQ(session->documents.get_documents().size(), 2U);
  EXPECT_EQ(get_object_count(), 2U);
  session->documents.select_document(1);
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 4U);
}

TEST_F(PersistenceTest, RetainsEditsOfClosedImagesBeyondReopenLimit) {
  open_scene({"threshold low=3000"});
  session->documents.close_document(0);
  std::vector<fs::path> others(60);
  for (size_t i = 0; i < others.size(); ++i) {
    others[i] = get_path(std::to_string(i) + ".pgm");
    std::ofstream(others[i]) << "P2 1 1 255 0\n";
  }
  session->loader.open_paths(others);
  wait_for_autosave();
  while (session->documents.get_current_document()) session->documents.close_document(0);
  wait_for_autosave();
  restart_session();
  open_scene();
  wait_for_autosave();
  autosaver->restore_offer();
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(PersistenceTest, ReopeningUneditedCopyPreservesLaterEdits) {
  open_scene();
  session->documents.close_document(0);
  open_scene({"threshold low=3000"});
  session->loader.reopen_document();
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(PersistenceTest, OffersSnapshotWrittenAfterStartup) {
  open_scene({"threshold low=3000"});
  wait_for_autosave();
  const SessionSnapshot snapshot = session->documents.make_snapshot();
  autosaver.reset();
  fs::remove_all(get_path("state"));
  restart_session();
  StateDirectory(get_path("state"), {}).save_snapshot(snapshot);
  open_scene();
  wait_for_autosave();
  EXPECT_TRUE(autosaver->get_offer());
}

TEST_F(PersistenceTest, ConcurrentSessionsDoNotInterfere) {
  open_scene({"threshold low=3000"});
  wait_for_autosave();
  {
    StateDirectory other(get_path("state"), {});
    EXPECT_TRUE(other.load_recoverable_sessions().empty())
        << "the snapshot of a running session must not be recoverable";
    other.save_snapshot(session->documents.make_snapshot());
    other.update_settings([](Settings& settings) { settings.recent_paths.emplace_back("/other.png"); });
  }
  autosaver->get_preferences().colour_map = 2;
  wait_for_autosave();
  restart_session();
  EXPECT_EQ(autosaver->get_recoverable_sessions().size(), 2U);
  EXPECT_EQ(autosaver->get_recent_paths().size(), 2U);
  EXPECT_EQ(autosaver->get_preferences().colour_map, 2);
}

TEST_F(PersistenceTest, RenamesCorruptFilesAndPreservesNewerVersions) {
  open_scene({"threshold low=3000"});
  wait_for_autosave();
  const std::string valid_json = format_snapshot(session->documents.make_snapshot());
  std::ofstream(get_path("state/work-cut.json")) << valid_json.substr(0, valid_json.size() / 2);
  std::ofstream(get_path("state/work-odd.json")) << R"({"limen_work": 1, "current": 3, "images": []})";
  std::ofstream(get_path("state/work-later.json")) << R"({"limen_work": 99})";
  std::ofstream(get_path("state/settings.json")) << R"({"limen_settings": 1, "recent": 5})";
  restart_session();
  EXPECT_EQ(autosaver->get_recoverable_sessions().size(), 1U);
  EXPECT_EQ(count_state_files(".damaged"), 3U);
  EXPECT_EQ(session->notices.get_notices().size(), 3U);
  EXPECT_TRUE(fs::exists(get_path("state/work-later.json")));

  const std::string newer_version_json = R"({"limen_settings": 99})";
  std::ofstream(get_path("state/settings.json")) << newer_version_json;
  open_scene();
  wait_for_autosave();
  EXPECT_EQ(fs::file_size(get_path("state/settings.json")), newer_version_json.size());
}

TEST(Serialization, RejectsOutOfRangeNumbers) {
  EXPECT_THROW(parse_settings(R"({"limen_settings": 1, "recent": [[8e60, 23]]})"), Error);
  EXPECT_THROW(parse_settings(R"({"limen_settings": 1, "recent": [], "tint": 1e10})"), Error);
  EXPECT_THROW(parse_snapshot(R"({"limen_work": 1, "current": 0, "images": [{"path": "a", "plane": 0, "steps": [],
      "strokes": [{"wanted": true, "plane": 0, "radius": 1, "points": [[1e300, 0]]}]}]})"),
               Error);
}

TEST_F(PersistenceTest, ReportsUnwritableDirectoryOnce) {
  autosaver.emplace(*session, scene::write_image(get_path("a file")) / "state");
  open_scene();
  wait_for_autosave();
  set_steps({"threshold low=3000"});
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);
  EXPECT_EQ(session->notices.get_notices().size(), 1U);
}

TEST_F(PersistenceTest, AChangedFileIsReloadedWithItsSteps) {
  open_scene({"threshold low=3"});
  std::ofstream(get_path("new.tmp")) << "P2 3 1 255 9 0 9\n";
  fs::rename(get_path("new.tmp"), get_path("discs.pgm"));
  wait_until_idle([&] { return get_preview() && get_preview()->final_result.gray.get_size() == Size{3, 1}; });
  EXPECT_EQ(get_object_count(), 2U);
}

TEST_F(PersistenceTest, AClosedImageReopensWithItsHistory) {
  open_scene({"threshold low=3000"});
  wait_for_autosave();
  session->documents.close_document(0);
  wait_for_autosave();
  session->loader.reopen_document();
  wait_for_autosave();
  EXPECT_EQ(get_object_count(), 2U);
  EXPECT_TRUE(get_document().history.can_undo());
  EXPECT_FALSE(session->documents.can_reopen());
}

TEST_F(PersistenceTest, CancelledSavePreservesExistingFile) {
  open_scene();
  std::ofstream(get_path("mask.png")) << "old";
  const auto throw_cancelled = [](int, int) { throw OperationCancelled(); };
  Evaluator evaluator;
  EXPECT_THROW(save_output(evaluator, {get_save_kinds().front(), session->previews.make_current_request()},
                           get_path("mask.png"), {}, throw_cancelled),
               OperationCancelled);
  EXPECT_EQ(fs::file_size(get_path("mask.png")), 3U);
}

TEST_F(PersistenceTest, ACancelledPreviewShowsTheStepsThatRan) {
  open_scene();
  Evaluator& evaluator = session->compute.get_evaluator();
  EvaluationRequest request = session->previews.make_current_request();
  request.recipe.layers.front().steps.push_back(parse_step("erode radius=30"));
  std::stop_source stop_source;
  stop_source.request_stop();
  const Preview cancelled = compute_preview(evaluator, request, {}, {stop_source.get_token()});
  EXPECT_EQ(cancelled.outcome, Preview::Outcome::step_failed);
  EXPECT_EQ(cancelled.final_result.mask.get_label_map().count, 6U);
  EXPECT_EQ(compute_preview(evaluator, request, {}).final_result.mask.get_label_map().count, 0U);
}

TEST_F(SessionTest, ReportsPixelProvenance) {
  open_scene({"rectangle width=330", "threshold low=1000", "dilate radius=3", "keep measure=maximum min=1900"});
  const Preview& preview = *get_preview();
  const auto describe_pixel = [&](int x, int y) {
    return preview.describe_provenance(*preview.find_pixel_provenance(x, y));
  };
  EXPECT_EQ(describe_pixel(scene::get_disc_x(1), scene::disc_y), "Selected by Manual threshold");
  EXPECT_EQ(describe_pixel(scene::get_disc_x(1), scene::disc_y + scene::disc_radius + 2), "Added by Dilate");
  EXPECT_EQ(describe_pixel(scene::get_disc_x(0), scene::disc_y), "Dropped by Keep objects");
  EXPECT_EQ(describe_pixel(scene::get_disc_x(5), scene::disc_y), "Left out by Rectangle");
  EXPECT_EQ(describe_pixel(0, 0), "Not selected by Manual threshold");
  EXPECT_TRUE(preview.rejected_objects.fetch_bit(scene::get_disc_x(0), scene::disc_y));
  EXPECT_FALSE(preview.rejected_objects.fetch_bit(scene::get_disc_x(1), scene::disc_y));
}

TEST(RegionShape, ControlPointsResizeMoveAndAddCorners) {
  constexpr Size image_size{100, 100};
  const auto format_dragged_step = [&](std::string_view step, ControlPoint::Kind kind, int index, Point target) {
    const std::vector<ControlPoint> control_points = get_control_points(parse_step(step), image_size);
    const auto control_point = std::ranges::find_if(control_points, [&](const ControlPoint& candidate) {
      return candidate.kind == kind && candidate.index == index;
    });
    return format_step(drag_control_point(parse_step(step), image_size, *control_point, target));
  };
  using enum ControlPoint::Kind;
  EXPECT_EQ(format_dragged_step("rectangle x=10 y=10", corner, 0, {120.2, 30}),
            "rectangle x=100 y=30 width=20 height=70 mode=include");
  EXPECT_EQ(format_dragged_step("ellipse mode=exclude", edge, 2, {7, 60}),
            "ellipse x=0 y=0 width=100 height=60 mode=exclude");
  EXPECT_EQ(format_dragged_step("ellipse", centre, 0, {55, 40}), "ellipse x=5 y=-10 width=100 height=100 mode=include");
  EXPECT_EQ(format_dragged_step("polygon points=0,0;10,0;0,10 mode=exclude", edge, 1, {9, 9}),
            "polygon points=0,0;10,0;9,9;0,10 mode=exclude");
}

}  // namespace
}  // namespace limen::gui
