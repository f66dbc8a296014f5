#include <bit>
#include <cmath>
#include <filesystem>
#include <format>
#include <optional>
#include <utility>

#include "app/io/stream/input_file.hpp"
#include "app/recipe_io/imagej_roi_format.hpp"
#include "app/recipe_io/region_shapes.hpp"

namespace limen {
namespace {

namespace roi = imagej_roi;

/// A pixel whose centre lies on an edge belongs to the area on its left in ImageJ, and on its right in a polygon step.
/// Shifts a ring that has such an edge between integer vertices, as most freehand ROIs do, so that the two agree.
void break_ties_as_imagej(Vertices::Ring& ring) {
  const auto is_integer = [](Vertices::Point vertex) {
    return vertex.x == std::floor(vertex.x) && vertex.y == std::floor(vertex.y);
  };
  bool has_tie = false;
  for (size_t index = 0; index < ring.size() && !has_tie; ++index) {
    const Vertices::Point a = ring[index];
    const Vertices::Point b = ring[(index + 1) % ring.size()];
    // The slope, in lowest terms, is then a ratio of two odd numbers.
    has_tie = is_integer(a) && is_integer(b) && a != b &&
              std::countr_zero(unsigned(std::abs(b.x - a.x))) == std::countr_zero(unsigned(std::abs(b.y - a.y)));
  }
  if (!has_tie) return;
  for (Vertices::Point& vertex : ring)
    vertex.x = std::max(float(vertex.x + 0.0005), std::nextafter(vertex.x, float(max_side)));
}

class RoiParser {
 public:
  RoiParser(std::string_view bytes, RegionShapes& shapes) : bytes_(bytes), shapes_(&shapes) {}

  void parse_shape(std::string_view default_name) {
    if (!bytes_.starts_with(roi::signature)) throw Error("is not an ImageJ ROI");
    if (bytes_.size() < roi::header_bytes) throw_truncated_file();
    const std::optional<Outline> outline = parse_outline();
    if (!outline) {
      ++shapes_->non_area_count;
      return;
    }
    RegionShape shape{*outline, std::string(default_name), {read_position(roi::stack_position_offset)}};
    if (const size_t header = read_uint(roi::second_header_offset, 4); header > 0) {
      shape.position.slice_number = read_position(header + roi::slice_offset);
      shape.position.frame_number = read_position(header + roi::frame_offset);
      if (std::string name = read_name(header); !name.empty()) shape.name = std::move(name);
    }
    shapes_->add_shape(std::move(shape));
  }

 private:
  uint32_t read_uint(size_t offset, size_t byte_count) const {
    if (offset + byte_count > bytes_.size()) throw_truncated_file();
    uint32_t value = 0;
    for (const char byte : bytes_.substr(offset, byte_count)) value = value << 8 | uint8_t(byte);
    return value;
  }

  float read_float(size_t offset) const { return std::bit_cast<float>(read_uint(offset, 4)); }
  int read_position(size_t offset) const { return std::max(int(read_uint(offset, 4)), 0); }

  int read_coordinate(size_t offset) const {
    const auto value = int(read_uint(offset, 2));
    return value > roi::max_coordinate ? value - 65536 : value;
  }

  std::string read_name(size_t header) const try {
    const size_t start = read_uint(header + roi::name_start_offset, 4);
    const size_t length = read_uint(header + roi::name_length_offset, 4);
    std::u16string name;
    for (size_t index = 0; start > 0 && index < length; ++index) name += char16_t(read_uint(start + 2 * index, 2));
    // The standard library's only conversion from UTF-16 that is not deprecated.
    return std::filesystem::path(name).string();
  } catch (const std::filesystem::filesystem_error&) {
    throw_corrupt_file("the ROI's name is not valid UTF-16");
  }

  /// std::nullopt if the ROI has no area.
  std::optional<Outline> parse_outline() const {
    using enum roi::Type;
    const auto type = roi::Type(read_uint(roi::type_offset, 1));
    const auto subtype = roi::Subtype(read_uint(roi::subtype_offset, 2));
    if (type > point) throw_unsupported_feature(std::format("ROI type {}", int(type)));
    if (read_uint(roi::path_length_offset, 4) > 0) return make_outline(parse_path());
    if (type == polygon || type == freehand || type == traced) return make_outline({parse_ring()});
    if ((type != rectangle && type != oval) || subtype == roi::Subtype::text || subtype == roi::Subtype::image)
      return {};

    // ImageJ measures within these integer bounds even if the ROI also has sub-pixel ones.
    const double left = read_coordinate(roi::left_offset);
    const double top = read_coordinate(roi::top_offset);
    const Box box{left, top, read_coordinate(roi::right_offset) - left, read_coordinate(roi::bottom_offset) - top};
    if (box.width < 0 || box.height < 0) throw_corrupt_file("the ROI has a negative width or height");
    if (type == oval) return InscribedEllipse{box};
    const double corner_diameter = read_uint(roi::corner_diameter_offset, 2);
    return corner_diameter > 0 ? Outline(make_rounded_box(box, corner_diameter, corner_diameter)) : Outline(box);
  }

  static std::optional<Outline> make_outline(std::vector<Vertices::Ring> rings) {
    std::erase_if(rings, [](const Vertices::Ring& ring) { return ring.size() < 3; });
    if (rings.empty()) return {};
    return Vertices(std::move(rings));
  }

  Vertices::Ring parse_ring() const {
    const uint32_t options = read_uint(roi::options_offset, 2);
    if ((options & roi::spline_option) != 0) {
      throw Error(
          "is a fitted spline, whose curve the file does not hold; in ImageJ, apply Edit > Selection > "
          "Interpolate to it and save it again");
    }
    size_t count = read_uint(roi::vertex_count_offset, 2);
    if (count == 0) count = read_uint(roi::long_vertex_count_offset, 4);
    shapes_->check_vertex_count(count);
    const bool is_subpixel = (options & roi::subpixel_option) != 0 && read_uint(roi::version_offset, 2) >= 222;
    // All x, then all y, relative to the bounds; then the same as absolute floats.
    const auto read_value = [&](size_t index, size_t origin_offset) -> double {
      if (is_subpixel) return read_float(roi::header_bytes + 4 * count + 4 * index);
      return read_coordinate(origin_offset) + read_coordinate(roi::header_bytes + 2 * index);
    };
    Vertices::Ring ring;
    for (size_t index = 0; index < count; ++index)
      ring.push_back(
          make_region_vertex(read_value(index, roi::left_offset), read_value(count + index, roi::top_offset)));
    break_ties_as_imagej(ring);
    return ring;
  }

  std::vector<Vertices::Ring> parse_path() const {
    const size_t end = roi::header_bytes + 4 * size_t{read_uint(roi::path_length_offset, 4)};
    std::vector<Vertices::Ring> rings(1);
    size_t vertex_count = 0;
    for (size_t offset = roi::header_bytes; offset < end;) {
      const float command = read_float(std::exchange(offset, offset + 4));
      if (!(command >= 0 && command <= float(roi::Segment::close))) throw_corrupt_file("the ROI's path is not valid");
      const auto segment = roi::Segment(int(command));
      if (segment == roi::Segment::close) continue;
      if (segment == roi::Segment::move) {
        vertex_count += rings.back().size();
        rings.emplace_back();
      }
      Vertices::Ring& ring = rings.back();
      // A segment's value is its degree.
      Vertices::Ring controls;
      for (; std::ssize(controls) < std::max(int(segment), 1); offset += 8)
        controls.push_back(make_region_vertex(read_float(offset), read_float(offset + 4)));
      if (controls.size() == 1 || ring.empty()) {
        ring.push_back(controls.back());
      } else {
        append_bezier_curve(controls, ring);
      }
      shapes_->check_vertex_count(vertex_count + ring.size());
    }
    return rings;
  }

  /// The curve starts at the last vertex of `ring`.
  static void append_bezier_curve(Vertices::Ring controls, Vertices::Ring& ring) {
    constexpr int chord_count = 64;
    controls.insert(controls.begin(), ring.back());
    for (int chord = 1; chord <= chord_count; ++chord) {
      const float fraction = float(chord) / chord_count;
      Vertices::Ring points = controls;
      for (; points.size() > 1; points.pop_back()) {
        for (size_t i = 0; i + 1 < points.size(); ++i)
          points[i] = {std::lerp(points[i].x, points[i + 1].x, fraction),
                       std::lerp(points[i].y, points[i + 1].y, fraction)};
      }
      ring.push_back(points.front());
    }
  }

  std::string_view bytes_;
  RegionShapes* shapes_;
};

}  // namespace

void parse_imagej_roi(std::string_view bytes, std::string_view default_name, RegionShapes& shapes) {
  RoiParser(bytes, shapes).parse_shape(default_name);
}

}  // namespace limen
