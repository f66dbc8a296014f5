#pragma once

#include "gpu/core/viewport.hpp"
#include "gpu/core/warp.hpp"

namespace limen::gui {

/// The visible part of an image. Fits the entire image to the view until the user zooms or pans. Screen positions are
/// in samples from the view's top-left corner.
class Camera {
 public:
  /// Call before any other method, and again whenever `image_size` or `view_size` may have changed.
  void set_sizes(Size image_size, Size view_size);

  void fit_image();
  /// Sets the zoom so that the image point at screen position `anchor` does not move.
  void zoom_at_anchor(Point anchor, double zoom);
  void set_zoom(double zoom) { zoom_at_anchor(get_view_centre(), zoom); }
  void pan_view(Point offset);
  /// Centres the view on the image box (`corner`, `size`) if it is out of view or too small to see, zooming in if
  /// needed.
  void reveal_box(Point corner, Point size);

  bool is_fitted() const { return is_fitted_; }
  double get_zoom() const { return zoom_; }
  Viewport get_viewport() const;
  /// Returns the visible region at the lower resolution `samples`, cropped to that aspect ratio.
  Viewport get_thumbnail_viewport(Size samples) const;
  Point convert_to_image(Point screen) const;
  Point convert_to_screen(Point image) const;

 private:
  Point get_view_centre() const { return {view_size_.width / 2.0, view_size_.height / 2.0}; }
  double compute_fit_zoom() const;
  void set_centre(Point centre);

  Size image_size_{1, 1};
  Size view_size_{1, 1};
  Point centre_;
  double zoom_ = 1;
  bool is_fitted_ = true;
};

}  // namespace limen::gui
