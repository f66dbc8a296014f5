#pragma once

#include <string>

#include "app/model/document/camera.hpp"
#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// Maps between image pixels and window coordinates.
struct ImageTransform {
  Rect area;
  Camera& camera;
  Size image_size;

  ImVec2 convert_to_window(Point position) const;
  Point convert_to_image(ImVec2 position) const;
  /// Window coordinates per image pixel.
  float get_scale() const;
};

/// The state of the left mouse button over the image in this frame.
struct Gesture {
  /// The pointer position in image pixels.
  Point position;
  bool is_hovered = false;
  bool pressed = false;
  bool held = false;
  bool released = false;
  /// Whether the pointer has moved beyond the drag threshold since the press.
  bool has_moved = false;
  bool double_clicked = false;
  /// Whether the right button was released without a drag.
  bool opens_menu = false;
};

/// Makes `area` a control in which the wheel zooms and the middle and right buttons pan. `anchor` is the zoom's fixed
/// point in camera samples, and `speed` is samples per window coordinate.
Gesture handle_navigation(Ui& ui, const std::string& id, const Rect& area, Camera& camera, Point anchor, double speed);

/// Whether the pointer is near enough to `position` to grab a handle there.
bool is_under_pointer(const Ui& ui, ImVec2 position);

/// Moves the image with the pointer.
void pan_with_pointer(Camera& camera, double speed);

}  // namespace limen::gui
