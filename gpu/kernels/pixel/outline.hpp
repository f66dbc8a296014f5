#pragma once

#include <variant>

#include "gpu/core/scalar.hpp"
#include "gpu/core/vertices.hpp"
#include "gpu/core/views.hpp"

// Shapes in pixel coordinates. visit_crossings() calls `callback(x)` for each intersection of the outline with the
// horizontal line at `y`.
namespace limen {

struct Box {
  double left, top, width, height;

  constexpr void visit_crossings(double y, auto&& callback) const {
    if (y < top || y >= top + height) return;
    callback(left);
    callback(left + width);
  }
};

struct InscribedEllipse {
  Box box;

  LIMEN_HOST_DEVICE void visit_crossings(double y, auto&& callback) const {
    const double height = 2 * (y - box.top) / box.height - 1;
    if (!(height * height < 1)) return;
    const double half_chord = box.width / 2 * std::sqrt(1 - height * height);
    callback(box.left + box.width / 2 - half_chord);
    callback(box.left + box.width / 2 + half_chord);
  }
};

using Outline = std::variant<Box, InscribedEllipse, Vertices>;

/// Fills a box or an ellipse by the even-odd rule: each crossing inverts all pixels to its right.
template <class Shape>
struct FillOutline {
  Shape shape;
  BitMaskView mask;

  LIMEN_HOST_DEVICE void operator()(int word, int y) const {
    uint64_t bits = 0;
    shape.visit_crossings(y + 0.5, [&](double x) {
      const double first = std::ceil(x - 0.5) - word * word_bits;
      if (first < word_bits) bits ^= ~uint64_t{0} << int(max_value(first, 0));
    });
    mask.get_row(y)[word] = bits & mask.size.get_in_bounds_bits(word);
  }
};

}  // namespace limen
