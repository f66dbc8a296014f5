#include "gpu/core/vertices.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/core/hashing.hpp"

namespace limen {
namespace {

/// The first pixel whose centre is not below `position`, within [0, pixel_count].
int find_first_centre(double position, int pixel_count) {
  return int(std::clamp<double>(std::ceil(position - 0.5), 0, pixel_count));
}

/// Each set bit inverts itself and all bits to its right.
void fill_between_crossings(uint64_t* row, Size size) {
  uint64_t carry = 0;
  for (int word = 0; word < size.get_words_per_row(); ++word) {
    uint64_t bits = row[word];
    if ((bits | carry) == 0) continue;
    for (int shift = 1; shift < word_bits; shift *= 2) bits ^= bits << shift;
    bits ^= carry;
    carry = uint64_t{0} - (bits >> (word_bits - 1));
    row[word] = bits & size.get_in_bounds_bits(word);
  }
}

}  // namespace

Vertices::Vertices(std::vector<Ring> rings) {
  std::erase_if(rings, [](const Ring& ring) { return ring.empty(); });
  if (rings.empty()) return;
  min_corner_ = max_corner_ = rings.front().front();
  KeyBuilder builder;
  for (const Ring& ring : rings) {
    vertex_count_ += ring.size();
    builder.add_value(ring.size());
    for (const auto [x, y] : ring) {
      builder.add_value(x).add_value(y);
      min_corner_ = {std::min(min_corner_.x, x), std::min(min_corner_.y, y)};
      max_corner_ = {std::max(max_corner_.x, x), std::max(max_corner_.y, y)};
    }
  }
  key_ = builder.get_key();
  rings_ = std::make_shared<const std::vector<Ring>>(std::move(rings));
}

BitMask rasterise_polygon(Backend& backend, Size size, const Vertices& polygon) {
  BitMask mask = BitMask::make_zeros(backend, size);
  const int top = find_first_centre(polygon.get_min_corner().y, size.height);
  const Size band_size{size.width, find_first_centre(polygon.get_max_corner().y, size.height) - top};
  if (band_size.height == 0) return mask;

  std::vector<uint64_t> words(band_size.get_word_count());
  const BitMaskView band{words.data(), band_size};
  for (const Vertices::Ring& ring : polygon.get_rings()) {
    for (size_t index = 0; index < ring.size(); ++index) {
      const Vertices::Point a = ring[index];
      const Vertices::Point b = ring[index + 1 < ring.size() ? index + 1 : 0];
      const int end_row = find_first_centre(std::max(a.y, b.y), size.height);
      for (int y = find_first_centre(std::min(a.y, b.y), size.height); y < end_row; ++y) {
        const double crossing = a.x + (y + 0.5 - a.y) * (double(b.x) - a.x) / (double(b.y) - a.y);
        const int x = find_first_centre(crossing, size.width);
        if (x < size.width) band.get_row(y - top)[x / word_bits] ^= uint64_t{1} << (x % word_bits);
      }
    }
  }
  for (int y = 0; y < band_size.height; ++y) fill_between_crossings(band.get_row(y), band_size);
  backend.upload_bytes(mask.get_view().get_row(top), words.data(), words.size() * sizeof(uint64_t));
  return mask;
}

}  // namespace limen
