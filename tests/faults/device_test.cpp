// The application reports each GPU failure and continues.

#include "tests/faults/fault_test.hpp"

namespace limen::driver {
namespace {

using DeviceFaults = FaultTest;

TEST_F(DeviceFaults, ReportsUnsupportedDeviceAndUsesCpu) {
  faults::enable_fault(Fault::unsupported_device);
  LimenDriver& limen = launch_and_edit();
  EXPECT_EQ(wait_for_notice(limen, "An NVIDIA card is present, but the fake card is too old")["display_path"], "cpu");
  expect_edits_preserved(limen);
}

TEST_F(DeviceFaults, GlOnAnotherGpuUsesHostCopy) {
  faults::enable_fault(Fault::gl_on_another_gpu);
  LimenDriver& limen = launch_and_edit();
  EXPECT_THAT(limen.wait_for_report("display_path", "host-copy")["interop_refusal"], HasSubstr("share a texture"));
  expect_edits_preserved(limen);
}

TEST_F(DeviceFaults, LateInteropFailureFallsBackToHostCopy) {
  LimenDriver& limen = launch_and_edit();
  limen.wait_for_report("display_path", "interop");
  faults::enable_fault(Fault::interop_failure);
  limen.click_control("zoom-in");
  EXPECT_THAT(limen.wait_for_report("display_path", "host-copy")["interop_refusal"], HasSubstr("map a texture"));
  expect_edits_preserved(limen);
}

TEST_F(DeviceFaults, OutOfMemoryFallsBackToCpuForOneImage) {
  faults::enable_fault(Fault::device_out_of_memory);
  LimenDriver& limen = launch_and_edit();
  const Report report = wait_for_notice(limen, "Carrying on with the CPU. CUDA could not allocate memory");
  EXPECT_EQ(report["display_path"], "cpu");
  faults::disable_fault(Fault::device_out_of_memory);
  screen.drop_files(std::array{scene::write_image(get_path("next.pgm"))});
  limen.wait_for_report("display_path", "interop");
  limen.press_keys("Up");
  expect_edits_preserved(limen);
}

TEST_F(DeviceFaults, OutOfMemoryInQueryFallsBackToCpu) {
  LimenDriver& limen = launch_and_edit();
  limen.click_control("histogram.curve");
  limen.wait_for_report("studying", "false");
  faults::enable_fault(Fault::device_out_of_memory);
  // Zooming the histogram requests a new threshold sweep and no other device work.
  limen.move_pointer(limen.locate_control("histogram"));
  run_xdotool({"click", "--repeat", "3", "4"});
  wait_for_notice(limen, "Carrying on with the CPU. CUDA could not allocate memory");
  limen.wait_for_report("display_path", "cpu");
  expect_edits_preserved(limen);
}

TEST_F(DeviceFaults, DragContinuesAfterDeviceError) {
  LimenDriver& limen = launch_and_edit();
  const ScreenPoint end = limen.locate_control("level.slider", 0.7);
  limen.press_keys("ctrl+z");
  limen.wait_for_report("objects", "6");
  limen.move_pointer(limen.locate_control("level.slider"));
  run_xdotool({"mousedown", "1"});
  limen.wait_for_report("mouse_down", "true");
  limen.move_pointer(limen.locate_control("level.slider", 0.4));
  faults::enable_fault(Fault::device_lost);
  limen.move_pointer(limen.locate_control("level.slider", 0.55));
  wait_for_notice(limen, "Carrying on with the CPU. CUDA could not finish its work");
  limen.move_pointer(end);
  run_xdotool({"mouseup", "1"});
  limen.wait_for_report("mouse_down", "false");
  limen.wait_for_report("display_path", "cpu");
  expect_edits_preserved(limen);
}

TEST_F(DeviceFaults, EveryPanelRecoversFromDeviceErrorDuringFrame) {
  for (const char* key : {"h", "o", "t", "m", "s", "6"}) {
    SCOPED_TRACE(key);
    LimenDriver& limen = launch_and_edit();
    limen.press_keys(key);
    limen.move_pointer({3, 3});
    limen.wait_for_report("studying", "false");
    faults::enable_fault(Fault::device_lost);
    limen.press_keys("plus");
    wait_for_notice(limen, "Carrying on with the CPU");
    EXPECT_EQ(limen.wait_for_report("display_path", "cpu")["step"], expected_step);
    EXPECT_EQ(limen.quit_program(), 0);
    faults::disable_fault(Fault::device_lost);
  }
}

}  // namespace
}  // namespace limen::driver
