// Edits are preserved across file system faults, crashes and window changes.

#include <csignal>
#include <format>
#include <nlohmann/json.hpp>

#include "app/model/persistence/state_directory.hpp"
#include "tests/faults/fault_test.hpp"

namespace limen::driver {
namespace {

namespace fs = std::filesystem;

class FileFaults : public FaultTest {
 protected:
  FileFaults() {
    fs::create_directory(existing_path.parent_path());
    std::ofstream(existing_path) << "old";
  }

  void expect_only_existing_file() const {
    EXPECT_EQ(read_file(existing_path), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(existing_path.parent_path()), {}), 1);
  }

  const fs::path existing_path = get_path("out/mask.png");
};

TEST_F(FileFaults, FullDiskPreservesExistingFileAndEdits) {
  LimenDriver& limen = launch_and_edit();
  faults::enable_fault(Fault::disk_full);
  save_mask(limen, existing_path);
  wait_for_notice(limen, "Not saved. " + existing_path.string() + ": cannot be written: No space left on device");
  expect_only_existing_file();
  limen.press_keys("ctrl+z");
  limen.wait_for_report("objects", "6");
  limen.press_keys("ctrl+y");
  wait_for_notice(limen, "Your work is not being kept for next time");
  faults::disable_fault(Fault::disk_full);
  expect_edits_preserved(limen);
}

TEST_F(FileFaults, RetriesFailedAutosaveOnQuit) {
  faults::enable_fault(Fault::disk_full);
  LimenDriver& first = launch_and_edit();
  wait_for_notice(first, "Your work is not being kept for next time");
  faults::disable_fault(Fault::disk_full);
  EXPECT_EQ(first.quit_program(), 0);
  LimenDriver& second = launch_application({});
  second.click_control("banner.Restore");
  expect_edits_preserved(second);
}

TEST_F(FileFaults, ReportsReadOnlyDirectory) {
  LimenDriver& limen = launch_and_edit();
  fs::permissions(existing_path.parent_path(), fs::perms::owner_write, fs::perm_options::remove);
  save_mask(limen, existing_path);
  wait_for_notice(limen, "Not saved. " + existing_path.string() + ": cannot be written: Permission denied");
  fs::permissions(existing_path.parent_path(), fs::perms::owner_all);
  expect_only_existing_file();
  expect_edits_preserved(limen);
}

TEST_F(FileFaults, KillDuringSavePreservesExistingFileAndEdits) {
  LimenDriver& first = launch_and_edit();
  faults::enable_fault(Fault::killed_while_writing);
  save_mask(first, existing_path);
  EXPECT_EQ(first.wait_for_exit(), 128 + SIGKILL);
  faults::disable_fault(Fault::killed_while_writing);
  expect_only_existing_file();
  LimenDriver& second = launch_application({});
  second.click_control("banner.Restore");
  expect_edits_preserved(second);
}

TEST_F(FileFaults, OffersSnapshotAfterCrashWithoutFileLocks) {
  faults::enable_fault(Fault::locks_unsupported);
  launch_and_edit();
  // This kills the first window, which leaves its lock file.
  LimenDriver& second = launch_application({});
  second.click_control("banner.Restore");
  expect_edits_preserved(second);
}

TEST_F(FileFaults, TruncatedOrDeletedImageRetainsSteps) {
  LimenDriver& limen = launch_and_edit();
  const std::string content = read_file(image_path);
  std::ofstream(image_path) << content.substr(0, content.size() / 2);
  wait_for_notice(limen, "discs.pgm: the file is cut off");
  fs::remove(image_path);
  save_mask(limen, get_path("never.png"));
  EXPECT_THAT(wait_for_notice(limen, "Not saved").get_values("notice"), Contains(HasSubstr("No such file")));
  scene::write_image(image_path);
  wait_for_notice(limen, "Reloaded discs.pgm");
  expect_edits_preserved(limen);
}

TEST_F(FileFaults, RenamesCorruptSettings) {
  fs::create_directories(get_path("state/limen"));
  std::ofstream(get_path("state/limen/settings.json")) << R"({"tint": )";
  LimenDriver& limen = launch_and_edit();
  wait_for_notice(limen, "A damaged file was set aside");
  expect_edits_preserved(limen);
}

TEST_F(FileFaults, SettingsOutOfRangeActAsTheDefaults) {
  EXPECT_EQ(launch_and_edit().quit_program(), 0);
  nlohmann::json settings = nlohmann::json::parse(read_file(get_path("state/limen/settings.json")));
  settings.merge_patch({{"tint", 3}, {"colour_map", -1}, {"dock_height", 1 << 30}});
  std::ofstream(get_path("state/limen/settings.json")) << settings;
  LimenDriver& limen = launch_and_edit();
  limen.press_keys("a");
  limen.wait_for_report("tile", "discs.pgm 3");
  limen.press_keys("a");
  expect_edits_preserved(limen);
}

TEST_F(FileFaults, ConcurrentWindowsSaveSeparateSnapshots) {
  LimenDriver& first = launch_and_edit();
  {
    const std::string display = std::getenv("DISPLAY");
    const Screen other_screen;
    LimenDriver second(other_screen, {image_path}, {"XDG_STATE_HOME=" + get_path("state").string()});
    second.wait_for_report("objects", "6");
    EXPECT_FALSE(second.wait_for_report("studying", "false").has_key("at.banner.Restore"))
        << "the snapshot of a running session must not be offered";
    second.drag_pointer(second.locate_control("level.slider"), second.locate_control("level.slider", 0.55));
    EXPECT_EQ(second.quit_program(), 0);
    setenv("DISPLAY", display.c_str(), 1);
  }
  expect_edits_preserved(first);
  EXPECT_EQ(gui::StateDirectory(get_path("state/limen"), [](const std::string&) {}).load_recoverable_sessions().size(),
            2);
}

TEST_F(FileFaults, MinimisedOrTinyWindowStaysResponsive) {
  LimenDriver& limen = launch_and_edit();
  screen.set_minimised(true);
  scene::write_image(image_path);
  wait_for_notice(limen, "Reloaded discs.pgm");
  screen.set_minimised(false);
  // A tiling window manager ignores the requested minimum size.
  for (const char* panel : {"m", "a", "o", "t", "h"}) {
    limen.press_keys(panel);
    for (const Size size : {Size{1, 1}, Size{200, 400}, Size{330, 150}, Size{900, 90}, Size{1280, 720}}) {
      screen.resize_window(size);
      limen.wait_for_report("size", std::format("{} {}", size.width, size.height));
    }
    limen.move_pointer({2, 2});
  }
  expect_edits_preserved(limen);
}

TEST_F(FileFaults, ImageOpenedDuringDragIsUnchanged) {
  LimenDriver& limen = launch_and_edit();
  limen.move_pointer(limen.locate_control("level.slider", 0.7));
  run_xdotool({"mousedown", "1"});
  limen.wait_for_report("mouse_down", "true");
  screen.drop_files(std::array{scene::write_image(get_path("next.pgm"))});
  const std::string expected_next_step = limen.wait_for_report("shown", "next.pgm")["step"];
  limen.move_pointer(limen.locate_control("level.slider", 0.1));
  run_xdotool({"mouseup", "1"});
  const Report after = limen.wait_for_report("mouse_down", "false");
  EXPECT_EQ(after["step"], expected_next_step);
  EXPECT_EQ(after["objects"], "6");
}

}  // namespace
}  // namespace limen::driver
