#include "app/recipe_io/region_file.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "app/io/image_file.hpp"
#include "app/io/stored_position.hpp"
#include "app/io/stream/input_file.hpp"
#include "app/recipe_io/imagej_roi_format.hpp"
#include "app/recipe_io/zip_archive.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/filters/region/regions.hpp"

namespace limen {
namespace {

constexpr size_t max_region_file_bytes = size_t{128} << 20;

bool is_roi_entry(std::string_view name) {
  // macOS adds an entry "._NAME" with the attributes of each file.
  return convert_to_lower_case(name).ends_with(".roi") && !name.substr(name.rfind('/') + 1).starts_with("._");
}

RegionShapes parse_roi_set(std::string bytes) {
  RegionShapes shapes;
  const auto add_roi = [&](const std::string& name, std::string_view content) {
    try {
      parse_imagej_roi(content, std::filesystem::path(name).stem().native(), shapes);
    } catch (const Error& error) {
      throw Error(std::format("at {}: {}", escape_non_printable(name), error.what()));
    }
  };
  visit_zip_entries(std::move(bytes), max_region_file_bytes, is_roi_entry, add_roi);
  if (shapes.get_shapes().empty() && shapes.non_area_count == 0)
    throw Error("is a ZIP archive without ImageJ ROIs; if it holds images, unpack it first");
  return shapes;
}

/// From 0; std::nullopt for a shape that belongs to every plane.
std::optional<int64_t> find_shape_plane(StackPosition position, const ImageInfo& info) {
  if (position.slice_number > 0 || position.frame_number > 0)
    return std::max(position.slice_number - 1, 0) + int64_t{std::max(position.frame_number - 1, 0)} * info.slice_count;
  if (position.stack_number == 0) return {};
  return (position.stack_number - 1) / (info.is_rgb ? 1 : info.get_channel_count());
}

Box get_outline_bounds(const Outline& outline) {
  const auto get_polygon_bounds = [](const Vertices& polygon) {
    const auto [left, top] = polygon.get_min_corner();
    return Box{left, top, polygon.get_max_corner().x - left, polygon.get_max_corner().y - top};
  };
  return std::visit(Overloaded{[](const Box& box) { return box; },
                               [](const InscribedEllipse& ellipse) { return ellipse.box; }, get_polygon_bounds},
                    outline);
}

template <class Filter>
Step make_box_step(const Box& box, const AffineMap& map, const std::string& name) {
  const Point first = map.map_point({box.left, box.top});
  const Point second = map.map_point({box.left + box.width, box.top + box.height});
  const Vertices::Point corner = make_region_vertex(std::min(first.x, second.x), std::min(first.y, second.y));
  Filter filter;
  filter.x = corner.x;
  filter.y = corner.y;
  filter.width = float(std::abs(second.x - first.x));
  filter.height = float(std::abs(second.y - first.y));
  filter.name = name;
  return filter;
}

Step make_polygon_step(const Vertices& polygon, const AffineMap& map, const std::string& name) {
  const auto map_vertex = [&](Vertices::Point vertex) {
    const Point mapped = map.map_point({vertex.x, vertex.y});
    return make_region_vertex(mapped.x, mapped.y);
  };
  Polygon filter;
  // Without a map, the steps of all images share the vertices.
  filter.points = map == AffineMap{} ? polygon : polygon.map_vertices(map_vertex);
  filter.name = name;
  return filter;
}

/// Unless `keeps_axes`, boxes and ellipses become polygons.
Step make_shape_step(const RegionShape& shape, const AffineMap& map, bool keeps_axes) {
  if (const Vertices* polygon = std::get_if<Vertices>(&shape.outline))
    return make_polygon_step(*polygon, map, shape.name);
  const Box box = get_outline_bounds(shape.outline);
  if (std::holds_alternative<Box>(shape.outline)) {
    return keeps_axes ? make_box_step<Rectangle>(box, map, shape.name)
                      : make_polygon_step(make_rounded_box(box, 0, 0), map, shape.name);
  }
  return keeps_axes ? make_box_step<Ellipse>(box, map, shape.name)
                    : make_polygon_step(make_rounded_box(box, box.width, box.height), map, shape.name);
}

}  // namespace

bool is_region_file(const std::filesystem::path& path) try {
  const std::string extension = convert_to_lower_case(path.extension().native());
  if (extension != ".json") return extension == ".roi" || extension == ".zip" || extension == ".geojson";
  const std::string start = InputFile(path).read_text(0, 4096);
  return start.contains("\"coordinates\"") || start.contains("\"FeatureCollection\"");
} catch (const Error&) {
  return false;
}

RegionShapes parse_region_shapes(std::string bytes, std::string_view default_name) {
  RegionShapes shapes;
  const size_t first_character = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (bytes.starts_with(imagej_roi::signature)) {
    parse_imagej_roi(bytes, default_name, shapes);
  } else if (bytes.starts_with("PK")) {
    shapes = parse_roi_set(std::move(bytes));
  } else if (first_character != std::string::npos && (bytes[first_character] == '{' || bytes[first_character] == '[')) {
    shapes = parse_geojson(bytes);
  } else {
    throw Error("is neither an ImageJ ROI, a ZIP archive of ROIs nor GeoJSON");
  }
  shapes.number_unnamed_shapes();
  if (!shapes.get_shapes().empty()) return shapes;
  throw Error(shapes.non_area_count == 0
                  ? "holds no shapes"
                  : "holds only lines, points or text; a region needs an area, such as a rectangle, oval or polygon");
}

RegionFile::RegionFile(std::filesystem::path path) : path_(std::move(path)) {
  shapes_ = call_with_path_context(path_, [&] {
    const InputFile file(path_);
    if (file.get_size() > max_region_file_bytes)
      throw Error(std::format("is larger than {} MiB, the limit for regions", max_region_file_bytes >> 20));
    return parse_region_shapes(file.read_text(0, max_region_file_bytes), path_.stem().native());
  });
}

std::string RegionFile::format_skipped_note() const {
  std::vector<std::string> parts;
  if (shapes_.non_area_count > 0)
    parts.push_back(std::format("lines, points and text, which have no area ({})", shapes_.non_area_count));
  if (shapes_.skipped_detection_count > 0)
    parts.push_back(std::format("detections, since there are annotations ({})", shapes_.skipped_detection_count));
  return parts.empty() ? "" : std::format("{}: skipped {}", escape_non_printable(path_), join_strings(parts, " and "));
}

Steps RegionFile::make_steps(const EvaluationRequest& request) const {
  const ImageInfo& info = get_image_file(*request.image).get_info();
  const double pixel_aspect = get_pixel_aspect(request.get_plane_scale(request.plane.value_or(0)).native);
  const Warp warp = compute_warp(request.recipe.get_geometry_steps(), info.size, pixel_aspect);
  const AffineMap to_stored = make_stored_position_map(warp, info.orientation);
  if (!info.is_uniform && to_stored != AffineMap{})
    throw FileError(path_, "cannot be rotated, flipped or cropped with an image whose planes differ in size");

  // ImageJ records the slice on which a ROI was drawn, though it is usually meant for all.
  std::set<int64_t> planes;
  for (const RegionShape& shape : shapes_.get_shapes()) {
    if (const std::optional<int64_t> plane = find_shape_plane(shape.position, info)) planes.insert(*plane);
  }
  const bool selects_plane = planes.size() > 1 && info.get_plane_count() > 1;
  if (selects_plane && !request.plane) {
    throw FileError(path_, std::format("has shapes on {} planes, but a region applies to every plane; choose one with "
                                       "--plane",
                                       planes.size()));
  }

  const Size stored_size = get_stored_size(info.size, info.orientation);
  const auto overlaps_image = [&](const RegionShape& shape) {
    const Box box = get_outline_bounds(shape.outline);
    return box.left < stored_size.width && box.top < stored_size.height && box.left + box.width > 0 &&
           box.top + box.height > 0;
  };
  if (info.is_uniform && std::ranges::none_of(shapes_.get_shapes(), overlaps_image)) {
    throw FileError(
        path_, std::format("has no shape within the image of {} x {} pixels", stored_size.width, stored_size.height));
  }
  return call_with_path_context(path_, [&] {
    Steps steps;
    for (const RegionShape& shape : shapes_.get_shapes()) {
      const std::optional<int64_t> plane = find_shape_plane(shape.position, info);
      if (selects_plane && plane && *plane != *request.plane) continue;
      steps.push_back(make_shape_step(shape, to_stored.compute_inverse(), warp.is_permutation));
    }
    if (steps.empty()) throw Error(std::format("has no shape on plane {}", *request.plane + 1));
    return steps;
  });
}

}  // namespace limen
