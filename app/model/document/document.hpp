#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "app/io/file_group.hpp"
#include "app/model/document/camera.hpp"
#include "app/model/document/composite.hpp"
#include "app/model/document/history.hpp"
#include "app/model/document/image_location.hpp"
#include "app/model/editing/limit_units.hpp"

namespace limen::gui {

/// Changes only how the image is drawn. Both values are from -1 to 1.
struct DisplayAdjustment {
  double brightness = 0;
  double contrast = 0;

  bool operator==(const DisplayAdjustment&) const = default;
};

/// An open image and its edits. The UI modifies it directly; Session detects the changes.
struct Document : Edits {
  Document(std::shared_ptr<const ImageFile> image, const Edits& edits)
      : Edits(edits), file(std::move(image)), history(edits) {}

  std::shared_ptr<const ImageFile> file;
  ImageLocation location;
  History history;
  int plane = 0;
  /// Whether `plane` has yet to be set to the z stack's plane with the most signal, which happens on first display.
  bool needs_initial_plane = false;
  Camera camera;
  DisplayAdjustment display_adjustment;
  Composite composite = make_default_composite(get_info());
  /// The id of the step whose result is displayed instead of the final result.
  std::optional<int> inspected_step_id;

  /// Whether the last decoding attempt failed.
  bool is_unreadable = false;

  const ImageInfo& get_info() const { return file->get_info(); }
  bool is_stack() const { return get_info().get_plane_count() > 1; }
  std::string get_name() const {
    return escape_non_printable(get_info().group ? get_info().group->wildcard_name
                                                 : file->get_path().filename().native());
  }
  /// The path, or the directory and files of a group.
  std::string describe_source() const;
  bool is_edited() const { return history.get_current_entry().edit_time.has_value(); }

  PixelSize get_pixel_size() const { return get_scale().pixel; }
  ImageScale get_scale() const {
    return pixel_size_override ? ImageScale{*pixel_size_override, *pixel_size_override} : file->get_plane_scale(plane);
  }
  /// Sets the pixel size override; `std::nullopt` restores the file's calibration. Size limits retain their value and
  /// unit.
  void set_pixel_size_override(std::optional<PixelSize> size_override) {
    const ImageScale old_scale = get_scale();
    pixel_size_override = std::move(size_override);
    for (LayerEntry& layer : layers.get_layers()) {
      for (StepEntry& step : layer.steps.get_entries()) pin_limit_units(step.filter, old_scale);
    }
  }
  /// Whether every plane has this pixel size.
  bool has_pixel_size(const PixelSize& size) const {
    return (pixel_size_override || get_info().plane_scales.empty()) && get_pixel_size().has_same_plane_scale(size);
  }

  // has_ground_truth(), has_strokes() and has_examples() refer to the current plane.
  bool has_ground_truth() const { return ground_truth && ground_truth->plane == plane; }
  bool has_strokes(bool is_positive) const {
    return std::ranges::any_of(
        strokes, [&](const Stroke& stroke) { return stroke.plane == plane && stroke.is_positive == is_positive; });
  }
  bool has_examples() const { return has_ground_truth() || (has_strokes(true) && has_strokes(false)); }

  /// Has no effect unless `other` is for as many channels as the image has.
  void adopt_composite(const Composite& other) {
    if (other.channels.size() == composite.channels.size()) composite = other;
  }

  /// Ends the inspection of a step if `edited_layers` differ, since step ids are unique only within one layer.
  void set_layers(LayerList edited_layers) {
    if (edited_layers.is_identical_to(layers)) return;
    layers = std::move(edited_layers);
    inspected_step_id.reset();
  }
};

}  // namespace limen::gui
