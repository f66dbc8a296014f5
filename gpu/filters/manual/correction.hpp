#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/warp.hpp"

namespace limen {

enum class CorrectionKind { remove, merge, cut, paint, erase };
inline constexpr std::array<std::string_view, 5> correction_names{"delete", "merge", "cut", "paint", "erase"};
inline constexpr double max_brush_radius = 10000;

/// One manual edit. It names positions and no objects, so it still applies after the objects change.
struct Correction {
  CorrectionKind kind;
  /// A polyline in the pixels of the file, before any geometry step.
  std::vector<Point> points = {};
  /// Of the brush that paints or erases.
  double radius = 3;
  /// From 0; std::nullopt is every plane.
  std::optional<int> plane = {};

  bool uses_brush() const { return kind == CorrectionKind::paint || kind == CorrectionKind::erase; }
  size_t get_min_point_count() const { return kind == CorrectionKind::merge || kind == CorrectionKind::cut ? 2 : 1; }
};

/// Parses text such as "delete 10,20; paint radius=4 plane=2 5,5 9,7". Throws RecipeError.
std::vector<Correction> parse_corrections(std::string_view text);
std::string format_corrections(std::span<const Correction> corrections);

}  // namespace limen
