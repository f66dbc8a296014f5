#pragma once

#include <gmock/gmock.h>

#include "tests/faults/fakes/faults.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {

using faults::Fault;
using testing::Contains;
using testing::HasSubstr;

/// Runs the real application with fault injection for the GPU and the disk.
class FaultTest : public WindowTest {
 protected:
  FaultTest() { setenv("LIMEN_FAULTS", directory.get_path().c_str(), 1); }

  LimenDriver& launch_application(const std::vector<std::string>& arguments) {
    const std::vector<std::string> environment{"XDG_STATE_HOME=" + get_path("state").string()};
    return process_.emplace(screen, arguments, environment, get_program_path("limen_with_faults"));
  }

  /// Opens the disc scene and drags the threshold above three discs. The tests check that this edit is preserved.
  LimenDriver& launch_and_edit() {
    LimenDriver& limen = launch_application({scene::write_image(image_path)});
    limen.wait_for_report("objects", "6");
    limen.drag_pointer(limen.locate_control("level.slider"), limen.locate_control("level.slider", 0.7));
    expected_step = limen.wait_for_report("objects", "3")["step"];
    limen.wait_for_report("studying", "false");
    return limen;
  }

  static void save_mask(LimenDriver& limen, const std::filesystem::path& file) {
    const bool file_exists = std::filesystem::exists(file);
    limen.wait_for_report("typing", "false");
    limen.press_keys("ctrl+s");
    limen.enter_text(file);
    if (!file_exists) return;
    // Raw mouse events, because the click helper waits for a process that may be killed.
    limen.move_pointer(limen.locate_control("dialog.replace"));
    run_xdotool({"mousedown", "1"});
    limen.wait_for_report("mouse_down", "true");
    run_xdotool({"mouseup", "1"});
  }

  /// Expects that the steps are unchanged, the saved mask is correct, and the exit status is 0.
  void expect_edits_preserved(LimenDriver& limen) {
    const Report report = limen.wait_for_report("objects", "3");
    EXPECT_EQ(report["step"], expected_step);
    save_mask(limen, get_path("survivor.png"));
    wait_for_notice(limen, "Saved " + get_path("survivor.png").string());
    EXPECT_EQ(scene::count_mismatched_pixels(get_path("survivor.png"), report.parse_numbers("threshold").at(0)), 0);
    EXPECT_EQ(limen.quit_program(), 0);
  }

  const std::filesystem::path image_path = get_path("discs.pgm");
  std::string expected_step;

 private:
  std::optional<LimenDriver> process_;
};

}  // namespace limen::driver
