#include <algorithm>
#include <bit>
#include <cmath>

#include "app/export/outline_formats.hpp"
#include "app/recipe_io/imagej_roi_format.hpp"
#include "app/recipe_io/zip_archive.hpp"

namespace limen {
namespace {

namespace roi = imagej_roi;

class RoiSetWriter final : public OutlineWriter {
 public:
  explicit RoiSetWriter(OutputFile& file) : file_(&file) {}

  void add_object(const OutlinePlane& plane, uint32_t object_number, const ObjectOutline& outline) override {
    constexpr int format_version = 228;
    bytes_ = roi::signature;
    bytes_.resize(roi::header_bytes);
    store_uint(roi::version_offset, 2, format_version);
    map_ring(outline.rings.front(), plane.to_stored);
    // A traced polygon has one ring and 16-bit integers. A composite ROI has any rings, as floats.
    const auto is_short = [](double value) { return value >= 0 && value <= INT16_MAX && value == int(value); };
    const bool is_traced =
        outline.rings.size() == 1 && points_.size() <= INT16_MAX &&
        std::ranges::all_of(points_, [&](Point point) { return is_short(point.x) && is_short(point.y); });
    is_traced ? append_traced_polygon() : append_path(outline, plane.to_stored);
    append_position(plane);
    archive_.add_entry(plane.format_object_name(object_number) + ".roi", bytes_);
  }

  void finish_file(const std::string& signature) override {
    file_->write_bytes(std::move(archive_).finish_archive(signature));
  }

 private:
  void store_uint(size_t offset, size_t byte_count, uint32_t value) {
    for (size_t index = byte_count; index-- > 0; value >>= 8) bytes_[offset + index] = char(value);
  }

  void append_uint(size_t byte_count, uint32_t value) {
    for (size_t index = byte_count; index-- > 0;) bytes_ += char(value >> (8 * index));
  }

  void append_float(double value) { append_uint(4, std::bit_cast<uint32_t>(float(value))); }

  void map_ring(const ObjectOutline::Ring& ring, const AffineMap& map) {
    points_.clear();
    for (const auto [x, y] : ring.corners) points_.push_back(map.map_point({double(x), double(y)}));
  }

  /// ImageJ ignores the bounds of a composite ROI, so clamping them loses nothing.
  void store_bounds(Point min_corner, Point max_corner) {
    const auto store_coordinate = [&](size_t offset, double value) {
      store_uint(offset, 2, uint32_t(std::clamp<double>(value, 0, roi::max_coordinate)));
    };
    store_coordinate(roi::left_offset, min_corner.x);
    store_coordinate(roi::top_offset, min_corner.y);
    store_coordinate(roi::right_offset, std::ceil(max_corner.x));
    store_coordinate(roi::bottom_offset, std::ceil(max_corner.y));
  }

  void extend_bounds(Point& min_corner, Point& max_corner) const {
    for (const auto [x, y] : points_) {
      min_corner = {std::min(min_corner.x, x), std::min(min_corner.y, y)};
      max_corner = {std::max(max_corner.x, x), std::max(max_corner.y, y)};
    }
  }

  void append_traced_polygon() {
    Point min_corner = points_.front();
    Point max_corner = min_corner;
    extend_bounds(min_corner, max_corner);
    store_bounds(min_corner, max_corner);
    store_uint(roi::type_offset, 1, uint32_t(roi::Type::traced));
    store_uint(roi::vertex_count_offset, 2, uint32_t(points_.size()));
    for (const Point point : points_) append_uint(2, uint32_t(point.x - min_corner.x));
    for (const Point point : points_) append_uint(2, uint32_t(point.y - min_corner.y));
  }

  void append_path(const ObjectOutline& outline, const AffineMap& map) {
    Point min_corner = points_.front();
    Point max_corner = min_corner;
    for (const ObjectOutline::Ring& ring : outline.rings) {
      map_ring(ring, map);
      extend_bounds(min_corner, max_corner);
      for (roi::Segment segment = roi::Segment::move; const auto [x, y] : points_) {
        append_float(int(std::exchange(segment, roi::Segment::line)));
        append_float(x);
        append_float(y);
      }
      append_float(int(roi::Segment::close));
    }
    store_bounds(min_corner, max_corner);
    store_uint(roi::type_offset, 1, uint32_t(roi::Type::rectangle));
    store_uint(roi::path_length_offset, 4, uint32_t((bytes_.size() - roi::header_bytes) / 4));
  }

  void append_position(const OutlinePlane& plane) {
    const ImageInfo& source = *plane.source;
    if (source.get_plane_count() == 1) return;
    const bool has_channels = !source.is_rgb && source.get_channel_count() > 1;
    if (!has_channels && (source.slice_count == 1 || source.frame_count == 1))
      return store_uint(roi::stack_position_offset, 4, plane.index + 1);
    // In a hyperstack, channel 0 stands for all channels.
    const size_t header = bytes_.size();
    bytes_.resize(header + roi::header_bytes);
    store_uint(roi::second_header_offset, 4, uint32_t(header));
    store_uint(header + roi::slice_offset, 4, plane.index % source.slice_count + 1);
    store_uint(header + roi::frame_offset, 4, plane.index / source.slice_count + 1);
  }

  OutputFile* file_;
  ZipWriter archive_;
  /// The current ROI, and its current ring in the stored image's pixels.
  std::string bytes_;
  std::vector<Point> points_;
};

}  // namespace

std::unique_ptr<OutlineWriter> make_roi_set_writer(OutputFile& file) { return std::make_unique<RoiSetWriter>(file); }

}  // namespace limen
