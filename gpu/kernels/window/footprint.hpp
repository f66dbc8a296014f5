#pragma once

#include <array>

#include "gpu/core/scalar.hpp"

namespace limen {

enum class MorphOp { dilate, erode };
enum class Shape { disk, square };

/// A symmetric structuring element, as the half-width of each of its rows.
///
/// Dilation proceeds outward from the middle row: it dilates the partial result horizontally by the difference in
/// half-width to the next rows, then ORs in those rows. The cost is proportional to the radius, not the area.
struct Footprint {
  /// With this limit, a word's result depends only on the two adjacent words.
  static constexpr int max_radius = 64;

  int radius;
  /// Indexed by the distance from the middle row; zero beyond the radius.
  std::array<uint8_t, max_radius + 2> half_widths{};

  constexpr Footprint(Shape shape, int radius) : radius(radius) {
    int half_width = radius;
    for (int dy = 0; dy <= radius; ++dy) {
      while (shape == Shape::disk && half_width * half_width + dy * dy > radius * radius) --half_width;
      half_widths[dy] = uint8_t(half_width);
    }
  }

  /// Calls add_row(dy) and dilate_horizontally(shift) in the sequence that performs the dilation.
  LIMEN_HOST_DEVICE void run_dilation(auto&& add_row, auto&& dilate_horizontally) const {
    for (int dy = 0; dy <= radius; ++dy) {
      add_row(dy);
      if (dy > 0) add_row(-dy);
      const int width_difference = half_widths[dy] - half_widths[dy + 1];
      for (int dilated_width = 0; dilated_width < width_difference;) {
        // A larger shift would depend on bits first shifted in the opposite direction, which may be lost at the border.
        const int shift = min_value(dilated_width + 1, width_difference - dilated_width);
        dilate_horizontally(shift);
        dilated_width += shift;
      }
    }
  }
};

/// ORs `word` with copies shifted by `shift` pixels in both directions; 0 < shift < 64.
constexpr uint64_t dilate_word(uint64_t left, uint64_t word, uint64_t right, int shift) {
  return word | (word << shift) | (left >> (64 - shift)) | (word >> shift) | (right << (64 - shift));
}

/// Erosion is dilation of the background: XOR with this before and after.
constexpr uint64_t get_inversion_mask(MorphOp operation) { return operation == MorphOp::erode ? ~uint64_t{0} : 0; }

}  // namespace limen
