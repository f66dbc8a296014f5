#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernels/pixel/outline.hpp"

// The areas in another program's file of regions, in that file's coordinates.
namespace limen {

/// All numbers are from 1, and 0 if the file gives none.
struct StackPosition {
  /// In ImageJ's stack, in which channels count too.
  int stack_number = 0;
  int slice_number = 0;
  int frame_number = 0;
};

struct RegionShape {
  Outline outline;
  std::string name = {};
  StackPosition position = {};
};

class RegionShapes {
 public:
  /// Each shape becomes a step, whose result holds masks of the entire image.
  static constexpr size_t max_shape_count = 1000;

  /// Throws Error if a limit is exceeded.
  void add_shape(RegionShape shape);
  /// Throws Error unless `vertex_count` more vertices are within the limit.
  void check_vertex_count(size_t vertex_count) const;
  /// Names each of several shapes that has no name by its number, so that it gets a row in the summary.
  void number_unnamed_shapes();
  const std::vector<RegionShape>& get_shapes() const { return shapes_; }

  /// Lines, points and text.
  size_t non_area_count = 0;
  /// QuPath's detections, in a file that also has annotations.
  size_t skipped_detection_count = 0;

 private:
  std::vector<RegionShape> shapes_;
  size_t vertex_count_ = 0;
};

/// Throws Error if a coordinate is outside the range of a region step's parameters, or is not a number.
Vertices::Point make_region_vertex(double x, double y);

/// Approximates a box whose corners are the quarters of an ellipse of `corner_width` by `corner_height`.
Vertices make_rounded_box(const Box& box, double corner_width, double corner_height);

/// Adds the content of one .roi file, which gets `default_name` unless it stores a name. Throws Error.
void parse_imagej_roi(std::string_view bytes, std::string_view default_name, RegionShapes& shapes);
/// Throws Error.
RegionShapes parse_geojson(std::string_view text);

}  // namespace limen
