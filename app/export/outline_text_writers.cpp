#include <array>
#include <charconv>
#include <cmath>
#include <format>

#include "app/export/outline_formats.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/units.hpp"

namespace limen {
namespace {

class TextOutlineWriter : public OutlineWriter {
 public:
  explicit TextOutlineWriter(OutputFile& file) : file_(&file) {}

 protected:
  void append_text(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= size_t{1} << 18) flush_text();
  }

  /// Only a free rotation gives fractions.
  void append_number(std::string_view prefix, double value) {
    std::array<char, 32> digits;
    const auto result = value == int(value)
                            ? std::to_chars(digits.begin(), digits.end(), int(value))
                            : std::to_chars(digits.begin(), digits.end(), std::round(value * 1e6) / 1e6);
    buffer_ += prefix;
    append_text({digits.data(), result.ptr});
  }

  void flush_text() {
    file_->write_bytes(buffer_);
    buffer_.clear();
  }

 private:
  OutputFile* file_;
  std::string buffer_;
};

class GeoJsonWriter final : public TextOutlineWriter {
 public:
  explicit GeoJsonWriter(OutputFile& file) : TextOutlineWriter(file) {
    append_text(R"({"type":"FeatureCollection","features":[)");
  }

  void add_object(const OutlinePlane& plane, uint32_t object_number, const ObjectOutline& outline) override {
    const bool has_parts = std::ranges::count(outline.rings, false, &ObjectOutline::Ring::is_hole) > 1;
    append_text(std::exchange(has_features_, true) ? ",\n" : "\n");
    append_text(R"({"type":"Feature","geometry":{"type":)");
    append_text(has_parts ? R"("MultiPolygon","coordinates":[[)" : R"("Polygon","coordinates":[)");
    for (const ObjectOutline::Ring& ring : outline.rings) {
      if (&ring != outline.rings.data()) append_text(ring.is_hole ? "," : "],[");
      append_ring(ring.corners, plane.to_stored);
    }
    append_text(has_parts ? "]]" : "]");
    if (plane.source->get_plane_count() > 1) {
      const int slice_count = plane.source->slice_count;
      append_text(
          std::format(R"(,"plane":{{"c":-1,"z":{},"t":{}}})", plane.index % slice_count, plane.index / slice_count));
    }
    // QuPath keeps only the name, the classification and the measurements.
    append_text(
        std::format(R"(}},"properties":{{"objectType":"detection","name":"{0}","classification":{{"name":"{1}"}},)"
                    R"("measurements":{{"object":{2}}},"layer":"{1}","plane":{3},"object":{2}}}}})",
                    plane.format_object_name(object_number), plane.layer_name, object_number, plane.index + 1));
  }

  void finish_file(const std::string& signature) override {
    append_text(std::format("\n],\"software\":\"{}\"}}\n", signature));
    flush_text();
  }

 private:
  void append_ring(std::span<const ObjectOutline::Corner> corners, const AffineMap& map) {
    // RFC 7946 requires exterior rings with a positive area, which a reflection would negate.
    const bool is_reflected = map.x_axis.x * map.y_axis.y < map.x_axis.y * map.y_axis.x;
    for (size_t index = 0; index <= corners.size(); ++index) {
      const size_t source_index = is_reflected ? corners.size() - index : index;
      const auto [x, y] = corners[source_index < corners.size() ? source_index : 0];
      const Point position = map.map_point({double(x), double(y)});
      append_number(index == 0 ? "[[" : "],[", position.x);
      append_number(",", position.y);
    }
    append_text("]]");
  }

  bool has_features_ = false;
};

class SvgWriter final : public TextOutlineWriter {
 public:
  using TextOutlineWriter::TextOutlineWriter;

  void begin_plane(const OutlinePlane& plane) override {
    const std::optional<double> metres_per_unit = get_metres_per_unit(plane.pixel_size.unit);
    const auto format_side = [&](int pixel_count, double pixel_side) {
      if (!metres_per_unit) return std::to_string(pixel_count);
      return format_number(float(pixel_count * pixel_side * *metres_per_unit * 1000)) + "mm";
    };
    append_text(std::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} {}"{} fill-rule="evenodd">
)",
                            format_side(plane.size.width, plane.pixel_size.width),
                            format_side(plane.size.height, plane.pixel_size.height), plane.size.width,
                            plane.size.height,
                            plane.pixel_size.width == plane.pixel_size.height ? "" : R"( preserveAspectRatio="none")"));
  }

  void add_object(const OutlinePlane& /*plane*/, uint32_t object_number, const ObjectOutline& outline) override {
    append_number(R"(<path id="object-)", object_number);
    append_text(R"(" d=")");
    for (const ObjectOutline::Ring& ring : outline.rings) {
      ObjectOutline::Corner previous = ring.corners.front();
      append_number("M", previous.x);
      append_number(" ", previous.y);
      for (const ObjectOutline::Corner corner : ring.corners.subspan(1)) {
        corner.y == previous.y ? append_number("h", corner.x - previous.x) : append_number("v", corner.y - previous.y);
        previous = corner;
      }
      append_text("z");
    }
    append_text("\"/>\n");
  }

  void finish_file(const std::string& signature) override {
    append_text(std::format("<!-- {} -->\n</svg>\n", signature));
    flush_text();
  }
};

}  // namespace

std::unique_ptr<OutlineWriter> make_geojson_writer(OutputFile& file) { return std::make_unique<GeoJsonWriter>(file); }

std::unique_ptr<OutlineWriter> make_svg_writer(OutputFile& file) { return std::make_unique<SvgWriter>(file); }

}  // namespace limen
