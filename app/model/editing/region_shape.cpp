#include "app/model/editing/region_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "gpu/filters/region/regions.hpp"
#include "gpu/recipe/step_order.hpp"

namespace limen::gui {
namespace {

/// Rounds and clamps `position` to the parameter range. A region may extend beyond the image.
float round_region_coordinate(double position) {
  return float(std::clamp<double>(std::round(position), -max_side, max_side));
}

std::optional<Box> get_region_box(const Step& step, Size image_size) {
  const std::optional<Outline> outline = get_region_outline(step, image_size);
  if (!outline) return {};
  return std::visit(Overloaded{[](const Box& box) { return std::optional(box); },
                               [](const InscribedEllipse& oval) { return std::optional(oval.box); },
                               [](const Vertices&) { return std::optional<Box>(); }},
                    *outline);
}

bool is_oval(const Step& step, Size image) {
  const std::optional<Outline> outline = get_region_outline(step, image);
  return outline && std::holds_alternative<InscribedEllipse>(*outline);
}

Vertices::Point round_region_vertex(Point position) {
  return {round_region_coordinate(position.x), round_region_coordinate(position.y)};
}

/// Not rounded, since a drag of the angle maps a region many times, and an imported one has fractions.
float clamp_region_coordinate(double position) { return std::clamp<float>(float(position), -max_side, max_side); }

/// Clockwise from the top left.
std::array<Point, 4> get_box_corners(const Box& box) {
  const double right = box.left + box.width;
  const double bottom = box.top + box.height;
  return {{{box.left, box.top}, {right, box.top}, {right, bottom}, {box.left, bottom}}};
}

Vertices convert_to_polygon(std::span<const Point> corners) {
  Vertices::Ring ring;
  for (const auto [x, y] : corners) ring.push_back({float(x), float(y)});
  return Vertices({std::move(ring)});
}

Vertices get_polygon(const Step& step) {
  const std::optional<Field> field = find_role_field(step, Role::vertices);
  return field ? field->points : Vertices();
}

Step map_polygon(Step step, const AffineMap& map) {
  set_vertices(step, get_polygon(step).map_vertices([&](Vertices::Point vertex) {
    const Point mapped = map.map_point({vertex.x, vertex.y});
    return Vertices::Point{clamp_region_coordinate(mapped.x), clamp_region_coordinate(mapped.y)};
  }));
  return step;
}

Point get_drag_offset(const ControlPoint& control_point, Point target) {
  return {std::round(target.x - control_point.position.x), std::round(target.y - control_point.position.y)};
}

Step drag_box_point(const Step& step, const Box& box, const ControlPoint& control_point, Point target) {
  std::array<Point, 4> corners = get_box_corners(box);
  if (control_point.kind == ControlPoint::Kind::corner)
    return make_box_region(step, corners.at((control_point.index + 2) % 4), target, false);
  if (control_point.kind == ControlPoint::Kind::centre) {
    const Point offset = get_drag_offset(control_point, target);
    for (Point& corner : corners) corner = {corner.x + offset.x, corner.y + offset.y};
  } else {
    Point& corner = corners.at(control_point.index == 0 || control_point.index == 3 ? 0 : 2);
    corner = control_point.index % 2 == 0 ? Point{corner.x, target.y} : Point{target.x, corner.y};
  }
  return make_box_region(step, corners[0], corners[2], false);
}

Step drag_polygon_point(Step step, const ControlPoint& control_point, Point target) {
  if (control_point.kind == ControlPoint::Kind::centre)
    return map_polygon(std::move(step), {.origin = get_drag_offset(control_point, target)});
  const Vertices polygon = get_polygon(step);
  std::vector<Vertices::Ring> rings(std::from_range, polygon.get_rings());
  auto ring = rings.begin();
  ptrdiff_t index = control_point.index;
  for (; index >= std::ssize(*ring); ++ring) index -= std::ssize(*ring);
  if (control_point.kind == ControlPoint::Kind::corner) {
    (*ring)[index] = round_region_vertex(target);
  } else {
    ring->insert(ring->begin() + index + 1, round_region_vertex(target));
  }
  set_vertices(step, Vertices(std::move(rings)));
  return step;
}

}  // namespace

Vertices compute_region_outline(const Step& step, Size image_size) {
  const std::optional<Box> box = get_region_box(step, image_size);
  if (!box) return get_polygon(step);
  if (!is_oval(step, image_size)) return convert_to_polygon(get_box_corners(*box));
  std::vector<Point> points(180);
  for (size_t i = 0; i < points.size(); ++i) {
    const double angle = 2 * std::numbers::pi * double(i) / double(points.size());
    points[i] = {box->left + box->width * (1 + std::cos(angle)) / 2,
                 box->top + box->height * (1 + std::sin(angle)) / 2};
  }
  return convert_to_polygon(points);
}

bool is_exclusion_region(const Step& region) {
  return find_role_field(region, Role::region_mode)->value == double(RegionMode::exclude);
}

std::vector<ControlPoint> get_control_points(const Step& step, Size image_size) {
  const std::optional<Box> box = get_region_box(step, image_size);
  const Vertices polygon = box ? convert_to_polygon(get_box_corners(*box)) : get_polygon(step);
  const size_t vertex_count = polygon.get_vertex_count();
  if (vertex_count == 0) return {};
  if (vertex_count > max_editable_vertex_count) {
    const auto [left, top] = polygon.get_min_corner();
    const auto [right, bottom] = polygon.get_max_corner();
    return {{ControlPoint::Kind::centre, 0, {(left + right) / 2, (top + bottom) / 2}}};
  }
  const bool has_corners = !is_oval(step, image_size);
  std::vector<ControlPoint> control_points;
  Point centre;
  for (int index = 0; const Vertices::Ring& ring : polygon.get_rings()) {
    for (size_t i = 0; i < ring.size(); ++i, ++index) {
      const Point corner{ring[i].x, ring[i].y};
      const Vertices::Point next = ring[(i + 1) % ring.size()];
      if (has_corners) control_points.push_back({ControlPoint::Kind::corner, index, corner});
      if (vertex_count < max_editable_vertex_count)
        control_points.push_back({ControlPoint::Kind::edge, index, {(corner.x + next.x) / 2, (corner.y + next.y) / 2}});
      centre = {centre.x + corner.x / double(vertex_count), centre.y + corner.y / double(vertex_count)};
    }
  }
  control_points.push_back({ControlPoint::Kind::centre, 0, centre});
  return control_points;
}

Step drag_control_point(const Step& step, Size image_size, const ControlPoint& control_point, Point target) {
  const std::optional<Box> box = get_region_box(step, image_size);
  return box ? drag_box_point(step, *box, control_point, target) : drag_polygon_point(step, control_point, target);
}

Step make_box_region(Step shape, Point start, Point target, bool is_square) {
  start = {round_region_coordinate(start.x), round_region_coordinate(start.y)};
  if (is_square) {
    const double side = std::round(std::max(std::abs(target.x - start.x), std::abs(target.y - start.y)));
    target = {start.x + std::copysign(side, target.x - start.x), start.y + std::copysign(side, target.y - start.y)};
  }
  target = {round_region_coordinate(target.x), round_region_coordinate(target.y)};
  set_role_value(shape, Role::left, std::min(start.x, target.x) + 0.0);
  set_role_value(shape, Role::top, std::min(start.y, target.y) + 0.0);
  set_role_value(shape, Role::width, std::abs(target.x - start.x));
  set_role_value(shape, Role::height, std::abs(target.y - start.y));
  return shape;
}

Step map_region(Step region, Size image_size, const AffineMap& map, bool swaps_sides) {
  if (std::optional<Box> box = get_region_box(region, image_size)) {
    const Point centre = map.map_point({box->left + box->width / 2, box->top + box->height / 2});
    if (swaps_sides) std::swap(box->width, box->height);
    set_role_value(region, Role::left, clamp_region_coordinate(centre.x - box->width / 2));
    set_role_value(region, Role::top, clamp_region_coordinate(centre.y - box->height / 2));
    set_role_value(region, Role::width, box->width);
    set_role_value(region, Role::height, box->height);
    return region;
  }
  return map_polygon(std::move(region), map);
}

Step make_polygon_region(std::span<const Point> corners) {
  Step polygon = Polygon();
  Vertices::Ring ring;
  for (const Point corner : corners) ring.push_back(round_region_vertex(corner));
  set_vertices(polygon, Vertices({std::move(ring)}));
  return polygon;
}

}  // namespace limen::gui
