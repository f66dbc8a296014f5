#include "gpu/filters/sample/convex_outline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace limen {
namespace {

/// The outermost pixel of a row. Right ends have x negated, so that one function finds both sides of the hull.
struct RowEnd {
  int y;
  double x;
};

struct HullSide {
  /// One value per row, from the first row end to the last.
  std::vector<double> x;
  std::vector<bool> has_contact;
};

HullSide find_hull_side(const std::vector<RowEnd>& ends, double tolerance) {
  std::vector<RowEnd> corners;
  for (const RowEnd& end : ends) {
    while (corners.size() >= 2) {
      const RowEnd a = corners.end()[-2];
      const RowEnd b = corners.back();
      if ((b.x - a.x) * (end.y - a.y) < (end.x - a.x) * (b.y - a.y)) break;
      corners.pop_back();
    }
    corners.push_back(end);
  }
  HullSide side{{corners[0].x}, {true}};
  auto end = ends.begin() + 1;
  for (size_t i = 1; i < corners.size(); ++i) {
    const double slope = (corners[i].x - corners[i - 1].x) / (corners[i].y - corners[i - 1].y);
    for (int y = corners[i - 1].y + 1; y <= corners[i].y; ++y) {
      side.x.push_back(corners[i].x - slope * (corners[i].y - y));
      side.has_contact.push_back(end->y == y && end->x - side.x.back() <= tolerance * std::hypot(1, slope));
      if (end->y == y) ++end;
    }
  }
  return side;
}

void set_span(uint64_t* row, int begin, int end) {
  for (int word = begin / word_bits; word * word_bits < end; ++word) {
    const int skipped_bits = std::max(begin - word * word_bits, 0);
    row[word] = Size{end, 1}.get_in_bounds_bits(word) & ~uint64_t{0} << skipped_bits;
  }
}

}  // namespace

ConvexOutline find_convex_outline(const BitMask& mask, double tolerance) {
  const Size size = mask.get_size();
  std::vector<uint64_t> words(size.get_word_count());
  const BitMaskView host{words.data(), size};
  mask.get_backend().download_bytes(words.data(), mask.get_view().data, words.size() * sizeof(uint64_t));

  std::vector<RowEnd> left_ends;
  std::vector<RowEnd> right_ends;
  for (int y = 0; y < size.height; ++y) {
    const std::span<const uint64_t> row(host.get_row(y), size.get_words_per_row());
    const auto first = std::ranges::find_if(row, std::identity{});
    if (first == row.end()) continue;
    const auto last = std::find_if(row.rbegin(), row.rend(), std::identity{});
    left_ends.push_back({y, double((first - row.begin()) * word_bits + std::countr_zero(*first))});
    right_ends.push_back({y, double(std::countl_zero(*last) - (row.rend() - last) * word_bits)});
  }
  if (left_ends.empty()) return {};

  const HullSide left = find_hull_side(left_ends, tolerance);
  const HullSide right = find_hull_side(right_ends, tolerance);
  const int top = left_ends[0].y;
  const auto row_count = int(left.x.size());
  std::ranges::fill(words, 0);
  int contact_count = 0;
  for (int i = 0; i < row_count; ++i) {
    set_span(host.get_row(top + i), int(std::lround(left.x[i])), int(std::lround(-right.x[i])));
    contact_count += left.has_contact[i] && right.has_contact[i] ? 1 : 0;
  }
  BitMask inside(mask.get_backend(), size);
  mask.get_backend().upload_bytes(inside.get_view().data, words.data(), words.size() * sizeof(uint64_t));
  const double min_x = std::ranges::min(left.x);
  return {inside,
          {min_x, double(top), -std::ranges::min(right.x) - min_x, double(row_count)},
          double(contact_count) / row_count};
}

}  // namespace limen
