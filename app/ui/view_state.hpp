#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "app/model/preview/preview.hpp"
#include "app/model/preview/view.hpp"
#include "app/tuning/line_profile.hpp"

namespace limen::gui {

struct PixelPosition {
  int x = 0;
  int y = 0;
};

/// The action of the left mouse button on the image.
enum class Tool { pan, rectangle, ellipse, polygon, crop, line, positive_brush, negative_brush, pipette, correct };

/// The panels below the image.
enum class Tab { histogram, objects, classes, colour, teach, profile, performance };

/// The object that is highlighted in both the image and the table.
struct Selection {
  /// The StepResult::cache_key of its result. The selection ends when another result is displayed.
  uint64_t result_key = 0;
  uint32_t object_index = 0;
  /// Whether the table must still scroll to the object's row.
  bool needs_scroll = false;
  /// By object index, if several rows of the table are selected; otherwise empty.
  std::vector<bool> is_selected = {};

  bool contains_object(uint32_t index) const {
    return is_selected.empty() ? index == object_index : is_selected[index];
  }
};

/// The state that several panels share. It is not stored, and none of it changes a result.
struct ViewState {
  View view = View::overlay;
  Tool tool = Tool::pan;
  /// The colour parameter of the selected layer that the pipette sets. If empty, it sets a colour range.
  std::string_view pipette_key = {};
  Tab tab = Tab::histogram;
  bool shows_gallery = false;
  double gallery_first_row = 0;
  bool shows_flipped_pixels = false;
  bool shows_errors = true;
  bool opens_shortcuts = false;
  bool opens_export = false;
  bool opens_palette = false;
  /// Requests to the object table, for this frame.
  bool copies_rows = false;
  bool selects_all_rows = false;
  /// Whether the Performance tab is listed.
  bool lists_performance = false;
  /// Of the line tool, on the current image.
  std::optional<LineSegment> line = {};
  /// The fraction of the width that shows the original.
  std::optional<float> split_fraction = {};
  /// On screen, at 96 DPI.
  float brush_radius = 5;

  std::optional<Selection> selection = {};
  /// A step that the list has yet to scroll to.
  std::optional<int> added_step_id = {};
  std::optional<PixelPosition> hovered_pixel = {};
  std::optional<PixelProvenance> hovered_provenance = {};
};

}  // namespace limen::gui
