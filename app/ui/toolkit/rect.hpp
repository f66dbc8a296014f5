#pragma once

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace limen::gui {

/// A rectangle in window coordinates. Panels compute their layout by cutting strips off one.
struct Rect {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  static Rect make_from_corner(ImVec2 corner, ImVec2 size) {
    return {corner.x, corner.y, corner.x + size.x, corner.y + size.y};
  }

  float get_width() const { return right - left; }
  float get_height() const { return bottom - top; }
  ImVec2 get_min_corner() const { return {left, top}; }
  ImVec2 get_max_corner() const { return {right, bottom}; }
  ImVec2 get_size() const { return {get_width(), get_height()}; }
  ImVec2 get_centre() const { return {(left + right) / 2, (top + bottom) / 2}; }

  /// Each of these removes a strip and returns it.
  Rect cut_left_strip(float thickness) { return {std::exchange(left, left + thickness), top, left, bottom}; }
  Rect cut_right_strip(float thickness) { return {right -= thickness, top, right + thickness, bottom}; }
  Rect cut_top_strip(float thickness) { return {left, std::exchange(top, top + thickness), right, top}; }
  Rect cut_bottom_strip(float thickness) { return {left, bottom -= thickness, right, bottom + thickness}; }

  Rect make_inset(float x, float y) const { return {left + x, top + y, right - x, bottom - y}; }
  /// Returns a `width` x `height` rectangle with the same centre, aligned to integer coordinates.
  Rect make_centred_rect(float width, float height) const {
    return make_from_corner({std::floor(get_centre().x - width / 2), std::floor(get_centre().y - height / 2)},
                            {width, height});
  }
  Rect make_centred_row(float height) const { return make_centred_rect(get_width(), height); }
};

}  // namespace limen::gui
