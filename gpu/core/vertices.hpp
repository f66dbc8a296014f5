#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/core/bit_mask.hpp"

namespace limen {

/// The closed rings of a polygon, which is filled by the even-odd rule. Immutable; copies share the rings.
class Vertices {
 public:
  /// Keeps a recipe within a few megabytes.
  static constexpr size_t max_vertex_count = 250'000;

  struct Point {
    float x, y;

    constexpr bool operator==(const Point&) const = default;
  };
  using Ring = std::vector<Point>;

  Vertices() = default;
  /// Omits empty rings.
  explicit Vertices(std::vector<Ring> rings);

  std::span<const Ring> get_rings() const { return rings_ ? *rings_ : std::span<const Ring>(); }
  size_t get_vertex_count() const { return vertex_count_; }
  /// The corners of the bounding box.
  Point get_min_corner() const { return min_corner_; }
  Point get_max_corner() const { return max_corner_; }
  /// A hash of the rings.
  uint64_t get_key() const { return key_; }

  /// The polygon with each vertex replaced by `map_vertex(vertex)`.
  Vertices map_vertices(auto&& map_vertex) const {
    std::vector<Ring> rings(get_rings().begin(), get_rings().end());
    for (Ring& ring : rings) {
      for (Point& vertex : ring) vertex = map_vertex(vertex);
    }
    return Vertices(std::move(rings));
  }

 private:
  std::shared_ptr<const std::vector<Ring>> rings_;
  size_t vertex_count_ = 0;
  Point min_corner_{};
  Point max_corner_{};
  uint64_t key_ = 0;
};

/// The pixels whose centres lie inside `polygon`. The host fills them for every back end: it visits each edge only in
/// the rows that the edge crosses, which is far less work than a kernel that tests each edge in each word.
BitMask rasterise_polygon(Backend& backend, Size size, const Vertices& polygon);

}  // namespace limen
