#include "app/model/document/camera.hpp"

#include <algorithm>
#include <cmath>

namespace limen::gui {
namespace {

constexpr double max_zoom = 128;
/// The fraction of the view that a fitted image fills. Less than 1, so that its edges are visible.
constexpr double fit_fraction = 0.96;

}  // namespace

void Camera::set_sizes(Size image_size, Size view_size) {
  image_size_ = image_size;
  view_size_ = view_size;
  if (is_fitted_) fit_image();
}

void Camera::fit_image() {
  is_fitted_ = true;
  zoom_ = compute_fit_zoom();
  centre_ = {image_size_.width / 2.0, image_size_.height / 2.0};
}

void Camera::zoom_at_anchor(Point anchor, double zoom) {
  const Point offset{anchor.x - get_view_centre().x, anchor.y - get_view_centre().y};
  const Point target{centre_.x + offset.x / zoom_, centre_.y + offset.y / zoom_};
  zoom_ = std::clamp(zoom, std::min(compute_fit_zoom() / 4, 1.0), max_zoom);
  set_centre({target.x - offset.x / zoom_, target.y - offset.y / zoom_});
}

void Camera::pan_view(Point offset) { set_centre({centre_.x - offset.x / zoom_, centre_.y - offset.y / zoom_}); }

void Camera::reveal_box(Point corner, Point size) {
  constexpr double min_visible_side = 12;
  const double side = std::max({size.x, size.y, 1.0});
  const Point top_left = convert_to_screen(corner);
  const Point bottom_right = convert_to_screen({corner.x + size.x, corner.y + size.y});
  const bool is_in_view =
      top_left.x >= 0 && top_left.y >= 0 && bottom_right.x <= view_size_.width && bottom_right.y <= view_size_.height;
  if (is_in_view && side * zoom_ >= min_visible_side) return;
  zoom_ = std::max(zoom_, min_visible_side / side);
  set_centre({corner.x + size.x / 2, corner.y + size.y / 2});
}

Viewport Camera::get_thumbnail_viewport(Size samples) const {
  const double zoom =
      is_fitted_
          ? std::max(double(samples.width) / image_size_.width, double(samples.height) / image_size_.height)
          : zoom_ * std::max(double(samples.width) / view_size_.width, double(samples.height) / view_size_.height);
  return {samples, centre_.x - samples.width / zoom / 2, centre_.y - samples.height / zoom / 2, zoom};
}

Viewport Camera::get_viewport() const {
  // Round the origin to integer samples, so that at zoom 1 each sample is exactly one pixel.
  const auto compute_origin = [&](double centre, double half_view) {
    return std::round(centre * zoom_ - half_view) / zoom_;
  };
  return {view_size_, compute_origin(centre_.x, get_view_centre().x), compute_origin(centre_.y, get_view_centre().y),
          zoom_};
}

Point Camera::convert_to_image(Point screen) const {
  const Viewport view = get_viewport();
  return {view.left + screen.x / zoom_, view.top + screen.y / zoom_};
}

Point Camera::convert_to_screen(Point image) const {
  const Viewport view = get_viewport();
  return {(image.x - view.left) * zoom_, (image.y - view.top) * zoom_};
}

double Camera::compute_fit_zoom() const {
  const double fill_zoom =
      std::min(double(view_size_.width) / image_size_.width, double(view_size_.height) / image_size_.height);
  return std::min(fill_zoom * fit_fraction, max_zoom);
}

void Camera::set_centre(Point centre) {
  is_fitted_ = false;
  // Clamp the view centre to the image, so that the image cannot be panned out of view.
  centre_ = {std::clamp<double>(centre.x, 0, image_size_.width), std::clamp<double>(centre.y, 0, image_size_.height)};
}

}  // namespace limen::gui
