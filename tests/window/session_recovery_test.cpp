// Sessions persist across launches, and recovery restores the newest edit of each image.

#include <gmock/gmock.h>

#include <regex>

#include "app/model/persistence/serialization.hpp"
#include "tests/window/editing_actions.hpp"

namespace limen::driver {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class SessionRecovery : public WindowTest {
 protected:
  SessionRecovery() {
    fs::create_directories(get_path("images"));
    for (const fs::path& image : {image_a, image_b, image_c}) scene::write_image(image);
  }

  /// Quits the previous window, and waits until the new one has read the stored sessions.
  LimenDriver& launch_window(std::vector<std::string> arguments, const char* step = "threshold low=1000") {
    if (driver_) {
      EXPECT_EQ(driver_->quit_program(), 0);
    }
    arguments.insert(arguments.end(), {"--step", step});
    driver_.emplace(screen, arguments, std::vector{"XDG_STATE_HOME=" + get_path("state").string()});
    driver_->wait_for_report("studying", "false");
    return *driver_;
  }

  static void restore_session(LimenDriver& limen, const std::string& control = "banner.Restore") {
    limen.click_control(control);
    limen.wait_for_report("the restore", [](const Report& report) {
      return report.has_key("shown") && report["studying"] == "false" && !report.has_key("at.banner.Restore");
    });
  }

  /// Copies a file that the first release wrote, with this test's image directory in its paths.
  void install_released_state(const std::string& name, const std::string& installed_name) const {
    fs::create_directories(get_path("state/limen"));
    std::ofstream(get_path("state/limen") / installed_name) << std::regex_replace(
        read_file(released_directory / "state" / name), std::regex("@IMAGES@"), get_path("images").string());
  }

  const fs::path released_directory = fs::path(LIMEN_FIXTURES) / "released";
  const fs::path image_a = get_path("images/a.pgm");
  const fs::path image_b = get_path("images/b.pgm");
  const fs::path image_c = get_path("images/c.pgm");

 private:
  std::optional<LimenDriver> driver_;
};

TEST_F(SessionRecovery, RestoreReturnsTheRecipeOfUneditedImagesToTheSheet) {
  LimenDriver& first = launch_window({get_path("images")}, "threshold low=2000");
  select_image(first, 1);
  set_lower_bound(first, 3000);
  select_image(first, 2);
  set_lower_bound(first, 3400);

  LimenDriver& second = launch_window({get_path("images")});
  EXPECT_EQ(second.read_report()["shown"], "a.pgm") << "the offer is for images that are not current";
  save_screenshot("offer");
  restore_session(second);
  second.click_control("sheet");
  wait_for_tiles(second, {"a.pgm 4", "b.pgm 2", "c.pgm 1"});

  LimenDriver& third = launch_window({});
  restore_session(third);
  third.click_control("sheet");
  wait_for_tiles(third, {"a.pgm 4", "b.pgm 2", "c.pgm 1"});
}

TEST_F(SessionRecovery, IsOfferedForAnyEquivalentPath) {
  fs::create_directory_symlink(get_path("images"), get_path("linked"));
  fs::create_symlink(image_a, get_path("alias.pgm"));
  set_lower_bound(launch_window({get_path("images/../images/./a.pgm")}), 3000);
  for (const fs::path& spelling : {get_path("linked/a.pgm"), get_path("alias.pgm"), fs::relative(image_a)}) {
    LimenDriver& limen = launch_window({spelling});
    restore_session(limen);
    EXPECT_THAT(collect_object_counts(limen), ElementsAre(2)) << spelling;
  }
}

TEST_F(SessionRecovery, RestoreTakesTheNewestEditOfEachImage) {
  LimenDriver& first = launch_window({get_path("images")});
  for (const int index : {0, 1, 2}) {
    select_image(first, index);
    set_lower_bound(first, 1700);
  }
  LimenDriver& second = launch_window({image_a});
  const fs::path older_snapshot =
      std::ranges::find(fs::directory_iterator(get_path("state/limen")), true, [](const auto& entry) {
        return entry.path().filename().native().starts_with("work-");
      })->path();
  set_lower_bound(second, 3000);
  second.wait_for_report("studying", "false");
  fs::last_write_time(older_snapshot, fs::file_time_type::clock::now() + std::chrono::hours(1));

  LimenDriver& third = launch_window({image_c, image_b});
  set_lower_bound(third, 3400);
  restore_session(third);
  EXPECT_THAT(third.read_report().get_values("image"), ElementsAre("c.pgm", "b.pgm", "a.pgm"));
  EXPECT_THAT(collect_object_counts(third), ElementsAre(1, 5, 2));
}

TEST_F(SessionRecovery, RestoringAnOlderSnapshotKeepsTheNewerEdit) {
  set_lower_bound(launch_window({image_a, image_b}), 2000);
  LimenDriver& second = launch_window({image_a});
  set_lower_bound(second, 3000);
  second.click_control("file");
  restore_session(second, "file.a.pgm and 1 more");
  second.wait_for_report("objects", "4");

  LimenDriver& third = launch_window({image_a});
  restore_session(third);
  EXPECT_EQ(third.read_report()["objects"], "2");
}

TEST_F(SessionRecovery, SurvivesClosingTheImageAndUndoingTheRestore) {
  LimenDriver& first = launch_window({image_a, image_b});
  set_lower_bound(first, 3000);
  first.press_keys("ctrl+w");
  first.wait_for_report("shown", "b.pgm");
  set_lower_bound(first, 2000);
  first.press_keys("ctrl+w");
  first.wait_for_report("an empty window", [](const Report& report) { return !report.has_key("image"); });
  screen.drop_files(std::array{image_b});
  restore_session(first);
  EXPECT_EQ(first.read_report()["objects"], "4");

  LimenDriver& second = launch_window({image_a});
  restore_session(second);
  EXPECT_THAT(collect_object_counts(second), ElementsAre(2));
  second.click_control("undo");
  second.wait_for_report("objects", "6");

  LimenDriver& third = launch_window({image_a, image_b});
  restore_session(third);
  EXPECT_THAT(collect_object_counts(third), ElementsAre(2, 4));
}

TEST_F(SessionRecovery, DiscardRemovesOnlyTheOfferedSession) {
  set_lower_bound(launch_window({image_a}), 3000);
  set_lower_bound(launch_window({image_b}), 2000);
  launch_window({image_a}).click_control("banner.Discard");
  LimenDriver& limen = launch_window({image_a, image_b});
  restore_session(limen);
  EXPECT_THAT(collect_object_counts(limen), ElementsAre(6, 4));
}

TEST_F(SessionRecovery, SurvivesAnyNumberOfLaterSnapshots) {
  LimenDriver& first = launch_window({image_a});
  set_lower_bound(first, 3000);
  first.wait_for_report("studying", "false");
  for (int i = 0; i < 60; ++i) install_released_state("work-0123456789abcdef.json", std::format("work-{}.json", i));
  launch_window({});
  LimenDriver& limen = launch_window({image_a});
  restore_session(limen);
  EXPECT_EQ(limen.read_report()["objects"], "2");
}

TEST_F(SessionRecovery, FirstReleaseSnapshotReproducesItsResults) {
  fs::copy(released_directory / "images", get_path("images"));
  for (const char* name : {"work-0123456789abcdef.json", "settings.json"}) install_released_state(name, name);
  LimenDriver& limen = launch_window({});
  restore_session(limen);
  ASSERT_THAT(limen.read_report().get_values("image"),
              ElementsAre("calibrated.tif", "typed.png", "strokes.png", "stack.tif", "unedited.png"));
  // As the first release reported them: plane, objects, foreground pixels and pixel size.
  const std::array expected_results{"1 3 779 0.5 µm", "1 2 630 0.25 µm", "1 4 512 1 px", "2 4 512 1 px",
                                    "1 1 4871 1 px"};
  for (int i = 0; i < std::ssize(expected_results); ++i) {
    const Report report = select_image(limen, i);
    EXPECT_EQ(
        std::format("{} {} {} {}", report["plane"], report["objects"], report["foreground"], report["pixel_size"]),
        expected_results.at(i));
  }

  select_image(limen, 2);
  limen.click_control("tab.teach");
  limen.click_control("teach.fit");
  limen.wait_for_report("a fit to the restored strokes", [](const Report& report) { return report.has_key("lesson"); });
  select_image(limen, 3);
  limen.click_control("keep.switch");
  EXPECT_EQ(limen.read_report().get_values("step").size(), 2U) << "the step that was switched off is still there";
  select_image(limen, 1);
  limen.click_control("save");
  limen.click_control("save.Summary…");
  limen.enter_text(get_path("summary.csv"));
  wait_for_notice(limen, "Saved");
  EXPECT_THAT(read_file(get_path("summary.csv")), testing::HasSubstr(",threshold,7,"));

  // Opening a file makes the window write the settings that it read.
  screen.drop_files(std::array{image_a});
  limen.wait_for_report("shown", "a.pgm");
  limen.wait_for_report("studying", "false");
  const gui::Settings settings = gui::parse_settings(read_file(get_path("state/limen/settings.json"))).value();
  EXPECT_EQ(settings.preferences,
            (gui::Preferences{.colour_map = 2, .overlay_colour = 0x56B4E9, .scale_bar = false, .shows_sweep = true}));
  ASSERT_EQ(settings.recent_paths.size(), 6U);
  EXPECT_EQ(settings.recent_paths[1], get_path("images/calibrated.tif"));
}

}  // namespace
}  // namespace limen::driver
