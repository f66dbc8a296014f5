#pragma once

#include <format>
#include <string>
#include <vector>

#include "tests/window/window_test.hpp"

// Actions on images of the disc scene whose threshold step is `threshold`.
namespace limen::driver {

inline void set_lower_bound(LimenDriver& limen, int low) {
  limen.click_control("threshold.low.value");
  limen.enter_text(std::to_string(low));
  limen.wait_for_report("threshold", std::to_string(low));
  limen.wait_for_report("typing", "false");
}

inline Report select_image(LimenDriver& limen, int index) {
  limen.click_control(std::format("image.{}", index));
  limen.wait_for_report("shown", limen.read_report().get_values("image").at(index));
  // The steps and details are drawn before the list, so they follow a frame later, as the autosave's completion does.
  return limen.wait_for_report("studying", "false");
}

/// Selects each image in turn, and leaves the last one selected.
inline std::vector<int> collect_object_counts(LimenDriver& limen) {
  std::vector<int> counts(limen.read_report().get_values("image").size());
  for (size_t i = 0; i < counts.size(); ++i) counts[i] = std::stoi(select_image(limen, int(i))["objects"]);
  return counts;
}

inline void wait_for_tiles(LimenDriver& limen, const std::vector<std::string>& tiles) {
  limen.wait_for_report("the tiles", [&](const Report& report) { return report.get_values("tile") == tiles; });
}

/// The sheet must be shown.
inline void export_all_images(LimenDriver& limen, const std::filesystem::path& output_directory) {
  limen.click_control("export");
  limen.click_control("export.start");
  limen.enter_text(output_directory);
  wait_for_notice(limen, "images to " + output_directory.string());
  limen.wait_for_report("typing", "false");
}

}  // namespace limen::driver
