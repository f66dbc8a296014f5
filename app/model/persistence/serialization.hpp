#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/file_group.hpp"
#include "app/model/document/composite.hpp"
#include "app/model/document/history.hpp"
#include "app/model/document/image_location.hpp"

// Persistent state and its JSON serialization. Each document records its type and format version.
namespace limen::gui {

struct StoredImage {
  /// Unresolved after parsing.
  ImageLocation location;
  int plane = 0;
  /// After parsing, `ground_truth->mask` is not loaded yet.
  std::shared_ptr<const Edits> edits;
  /// Empty if the image is unedited.
  std::optional<EditTime> edit_time = {};
  /// Whether it was closed, or these edits were replaced by a restore.
  bool is_closed = false;
  /// Null for an image in one file.
  std::shared_ptr<const FileGroup> group = {};
  Composite composite = {};

  /// Whether both hold the same edit of the same file.
  bool is_same_version(const StoredImage& other) const {
    return edit_time && edit_time == other.edit_time && location.target_path == other.location.target_path;
  }
};

/// The images of one session: the open ones in order, then the closed ones that have edits.
struct SessionSnapshot {
  std::vector<StoredImage> images;
  size_t current_index = 0;
};

/// Display settings. They do not affect results.
struct Preferences {
  int colour_map = 0;
  /// As 0xRRGGBB, for an image with one layer. Negative for one that contrasts with the image.
  int overlay_colour = -1;
  int overlay_opacity_percent = 50;
  bool auto_contrast = true;
  bool scale_bar = true;
  bool shows_rejected_objects = true;
  bool shows_object_numbers = false;
  bool shows_pixel_grid = true;
  bool is_histogram_logarithmic = true;
  bool shows_sweep = false;
  // At 96 DPI; 0 until the user drags the panel's edge.
  int dock_height = 0;
  int left_panel_width = 0;
  int right_panel_width = 0;

  bool operator==(const Preferences&) const = default;
};

struct Settings {
  Preferences preferences;
  /// Newest first.
  std::vector<std::filesystem::path> recent_paths;
};

std::string format_snapshot(const SessionSnapshot& snapshot);
std::string format_settings(const Settings& settings);

/// The parsers return `std::nullopt` for a newer format version, and throw Error for corrupt text. `default_edit_time`
/// applies to edited images without a timestamp, as written by the first release.
std::optional<SessionSnapshot> parse_snapshot(std::string_view text, EditTime default_edit_time = {});
std::optional<Settings> parse_settings(std::string_view text);

}  // namespace limen::gui
