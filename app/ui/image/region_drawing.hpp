#pragma once

#include "app/model/editing/region_shape.hpp"
#include "app/ui/image/gesture.hpp"

namespace limen::gui {

Rect get_window_bounds(const ImageTransform& transform, const Vertices& polygon);

void draw_region_shape(const Ui& ui, const ImageTransform& transform, const Step& region);

/// The control points to show and to grab. Among many regions, only those under the pointer have any.
std::vector<ControlPoint> get_shown_control_points(const Ui& ui, const ImageTransform& transform, const Step& region,
                                                   size_t step_count);

}  // namespace limen::gui
