#pragma once

#include <span>
#include <vector>

#include "app/model/document/camera.hpp"
#include "gpu/recipe/step.hpp"

// Region steps as shapes to draw and drag. All positions are in image pixels.
namespace limen::gui {

/// A draggable point of a region shape.
struct ControlPoint {
  enum class Kind {
    /// Dragging it translates the shape.
    centre,
    corner,
    /// The midpoint of an edge. Dragging it moves a box's edge, or inserts a corner into a polygon.
    edge,
  };

  Kind kind;
  /// Counts through all rings.
  int index;
  Point position;
};

/// Beyond this number of vertices, a polygon can only be moved as a whole.
inline constexpr size_t max_editable_vertex_count = 256;

/// Returns the shape of a region step as a polygon, which for a box is clockwise from the top left; empty for other
/// steps.
Vertices compute_region_outline(const Step& step, Size image_size);

bool is_exclusion_region(const Step& region);

std::vector<ControlPoint> get_control_points(const Step& step, Size image_size);

/// Returns `step` with `control_point` moved to `target`. `step` is the state at the start of the drag.
Step drag_control_point(const Step& step, Size image_size, const ControlPoint& control_point, Point target);

/// Returns the rectangle or ellipse `shape` with opposite corners `start` and `target`. `is_square` forces equal width
/// and height.
Step make_box_region(Step shape, Point start, Point target, bool is_square);

/// Moves a region of an image of `image_size` by `map`. A box stays upright: its centre moves, and with `swaps_sides`
/// its width and height are exchanged.
Step map_region(Step region, Size image_size, const AffineMap& map, bool swaps_sides);
Step make_polygon_region(std::span<const Point> corners);

}  // namespace limen::gui
