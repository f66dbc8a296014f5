#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "app/base/file_error.hpp"
#include "app/recipe_io/region_shapes.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

using GeoJson = nlohmann::json;

/// QuPath writes non-finite measurements as Java does, which JSON does not allow.
std::string replace_non_finite_numbers(std::string_view text) {
  std::string json;
  json.reserve(text.size());
  for (bool is_in_string = false; !text.empty();) {
    const size_t token_length = text.starts_with("NaN") ? 3 : text.starts_with("Infinity") ? 8 : 0;
    if (!is_in_string && token_length > 0) {
      if (json.ends_with('-')) json.pop_back();
      json += "null";
      text.remove_prefix(token_length);
      continue;
    }
    is_in_string ^= text.front() == '"';
    const std::string_view character = text.substr(0, text.front() == '\\' ? 2 : 1);
    json += character;
    text.remove_prefix(character.size());
  }
  return json;
}

/// A null value if `object` has no such member, or is no object.
const GeoJson& get_geojson_member(const GeoJson& object, std::string_view key) {
  static const GeoJson null_value;
  const auto member = object.find(key);
  return member == object.end() ? null_value : *member;
}

const GeoJson::array_t& require_geojson_list(const GeoJson& value, std::string_view description) {
  if (!value.is_array()) throw Error(std::format("{} must be a list", description));
  return value.get_ref<const GeoJson::array_t&>();
}

std::string get_geojson_text(const GeoJson& value) { return value.is_string() ? value.get<std::string>() : ""; }

/// The feature's own name, or else that of its class in QuPath.
std::string get_feature_name(const GeoJson& properties) {
  const GeoJson& name = get_geojson_member(properties, "name");
  if (name.is_number()) return name.dump();
  const GeoJson& classification = get_geojson_member(properties, "classification");
  for (const GeoJson* candidate : {&name, &classification, &get_geojson_member(classification, "name")}) {
    if (std::string text = get_geojson_text(*candidate); !text.empty()) return text;
  }
  std::vector<std::string> class_names;
  for (const GeoJson& part : get_geojson_member(classification, "names")) class_names.push_back(get_geojson_text(part));
  return join_strings(class_names, ": ");
}

bool is_detection(const GeoJson& feature) {
  const GeoJson& properties = get_geojson_member(feature, "properties");
  // QuPath 0.3 has the second spelling.
  const std::string type = get_geojson_text(get_geojson_member(properties, "objectType")) +
                           get_geojson_text(get_geojson_member(properties, "object_type"));
  return type == "detection" || type == "cell" || type == "tile";
}

StackPosition get_geometry_position(const GeoJson& geometry) {
  const auto get_number = [&](std::string_view axis) {
    const GeoJson& index = get_geojson_member(get_geojson_member(geometry, "plane"), axis);
    return index.is_number() ? int(std::clamp(index.get<double>(), 0.0, 1e9)) + 1 : 1;
  };
  return {0, get_number("z"), get_number("t")};
}

void append_polygon_rings(const GeoJson& polygon, std::vector<Vertices::Ring>& rings) {
  for (const GeoJson& positions : require_geojson_list(polygon, "a polygon's coordinates")) {
    Vertices::Ring ring;
    for (const GeoJson& position : require_geojson_list(positions, "a ring")) {
      if (!position.is_array() || position.size() < 2 || !position[0].is_number() || !position[1].is_number())
        throw Error("a position must be a list of two numbers");
      ring.push_back(make_region_vertex(position[0].get<double>(), position[1].get<double>()));
    }
    if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
    if (ring.size() >= 3) rings.push_back(std::move(ring));
  }
}

void add_simple_geometry(const GeoJson& geometry, const std::string& name, StackPosition position,
                         RegionShapes& shapes) {
  const std::string type = get_geojson_text(get_geojson_member(geometry, "type"));
  const GeoJson& coordinates = get_geojson_member(geometry, "coordinates");
  std::vector<Vertices::Ring> rings;
  if (type == "Polygon") {
    append_polygon_rings(coordinates, rings);
  } else if (type == "MultiPolygon") {
    for (const GeoJson& polygon : require_geojson_list(coordinates, "coordinates"))
      append_polygon_rings(polygon, rings);
  } else if (!geometry.is_null() && !type.ends_with("Point") && !type.ends_with("LineString")) {
    throw Error(std::format("the geometry type '{}' is not supported; use Polygon or MultiPolygon",
                            escape_non_printable(type)));
  }
  if (rings.empty()) {
    ++shapes.non_area_count;
  } else {
    shapes.add_shape({Vertices(std::move(rings)), name, position});
  }
}

/// `feature` may also be a bare geometry.
void add_feature(const GeoJson& feature, RegionShapes& shapes) {
  const GeoJson& geometry = feature.contains("geometry") ? feature["geometry"] : feature;
  const std::string name = get_feature_name(get_geojson_member(feature, "properties"));
  const StackPosition position = get_geometry_position(geometry);
  if (!geometry.contains("geometries")) return add_simple_geometry(geometry, name, position, shapes);
  for (const GeoJson& member : require_geojson_list(geometry["geometries"], "geometries"))
    add_simple_geometry(member, name, position, shapes);
}

GeoJson parse_geojson_document(std::string_view text) try {
  return GeoJson::parse(replace_non_finite_numbers(text));
} catch (const GeoJson::exception& error) {
  const std::string_view message = error.what();
  throw Error(std::format("is not valid JSON: {}", escape_non_printable(message.substr(message.find("] ") + 2, 200))));
}

}  // namespace

RegionShapes parse_geojson(std::string_view text) {
  GeoJson root = parse_geojson_document(text);
  GeoJson features = GeoJson::array();
  if (root.is_array()) {
    features = std::move(root);
  } else if (root.contains("features")) {
    require_geojson_list(root["features"], "features");
    features = std::move(root["features"]);
  } else if (root.contains("type")) {
    features.push_back(std::move(root));
  } else {
    throw Error("is not GeoJSON: it has neither a type nor features");
  }

  RegionShapes shapes;
  const bool has_annotations = !std::ranges::all_of(features, is_detection);
  for (size_t index = 0; index < features.size(); ++index) {
    if (has_annotations && is_detection(features[index])) {
      ++shapes.skipped_detection_count;
      continue;
    }
    try {
      add_feature(features[index], shapes);
    } catch (const Error& error) {
      throw Error(std::format("at feature {}: {}", index + 1, error.what()));
    }
  }
  return shapes;
}

}  // namespace limen
