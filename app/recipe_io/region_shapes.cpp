#include "app/recipe_io/region_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "app/base/file_error.hpp"
#include "gpu/analysis/region_membership.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {

void RegionShapes::add_shape(RegionShape shape) {
  if (shapes_.size() == max_shape_count) {
    throw Error(std::format(
        "has more than {} regions; if they are objects such as cells, save them as a label image for import-labels",
        max_shape_count));
  }
  if (const Vertices* polygon = std::get_if<Vertices>(&shape.outline)) {
    check_vertex_count(polygon->get_vertex_count());
    vertex_count_ += polygon->get_vertex_count();
  }
  shape.name = escape_non_printable(trim_whitespace(shape.name));
  if (shape.name == whole_region_name) shape.name += " (region)";
  shapes_.push_back(std::move(shape));
}

void RegionShapes::check_vertex_count(size_t vertex_count) const {
  if (vertex_count <= Vertices::max_vertex_count - vertex_count_) return;
  throw Error(std::format("has more than {} vertices; simplify the shapes", Vertices::max_vertex_count));
}

void RegionShapes::number_unnamed_shapes() {
  for (size_t index = 0; shapes_.size() > 1 && index < shapes_.size(); ++index) {
    std::string& name = shapes_[index].name;
    for (size_t number = index + 1; name.empty(); ++number) {
      std::string candidate = std::format("Region {}", number);
      if (!std::ranges::contains(shapes_, candidate, &RegionShape::name)) name = std::move(candidate);
    }
  }
}

Vertices::Point make_region_vertex(double x, double y) {
  if (std::abs(x) <= max_side && std::abs(y) <= max_side) return {float(x), float(y)};
  throw Error(std::format("has the vertex {0},{1}, but coordinates must be pixels from -{2} to {2}", x, y, max_side));
}

Vertices make_rounded_box(const Box& box, double corner_width, double corner_height) {
  const double x_radius = std::min(corner_width, box.width) / 2;
  const double y_radius = std::min(corner_height, box.height) / 2;
  // The chords then lie within 0.01 pixels of the arc.
  const int chord_count = int(std::ceil(6 * std::sqrt(std::max(x_radius, y_radius))));
  Vertices::Ring ring;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const double centre_x = box.left + (quadrant == 0 || quadrant == 3 ? box.width - x_radius : x_radius);
    const double centre_y = box.top + (quadrant < 2 ? box.height - y_radius : y_radius);
    for (int chord = 0; chord <= chord_count; ++chord) {
      const double angle = (quadrant + double(chord) / std::max(chord_count, 1)) * std::numbers::pi / 2;
      ring.push_back(make_region_vertex(centre_x + x_radius * std::cos(angle), centre_y + y_radius * std::sin(angle)));
    }
  }
  return Vertices({std::move(ring)});
}

}  // namespace limen
