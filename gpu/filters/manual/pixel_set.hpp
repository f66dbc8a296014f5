#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/core/label_map.hpp"
#include "gpu/core/warp.hpp"

namespace limen {

/// A small set of pixels on the host, as runs. Operations take time linear in the number of runs.
class PixelSet {
 public:
  PixelSet() = default;
  /// `runs` may overlap, and have any order.
  explicit PixelSet(std::vector<Run> runs);
  /// The pixels of an image of `size` that hold one of `points`, or whose centres are closer than `radius` to the
  /// polyline through them.
  static PixelSet make_stroke(std::span<const Point> points, double radius, Size size);

  bool is_empty() const { return bounds_.empty(); }
  /// In raster order.
  std::vector<Run> get_runs() const;
  /// The 8-connected components, in raster order.
  std::vector<PixelSet> find_components() const;
  /// Adds the 8-neighbours, which may lie outside the image.
  PixelSet dilate_set() const;

  PixelSet operator&(const PixelSet& other) const;
  PixelSet operator|(const PixelSet& other) const;
  PixelSet operator-(const PixelSet& other) const;

 private:
  PixelSet combine_sets(const PixelSet& other, bool (*contains)(bool, bool)) const;

  /// The start and end of each run in turn, as ascending raster positions.
  std::vector<int64_t> bounds_;
};

}  // namespace limen
