#include "gpu/cpu/flood_fill.hpp"

#include <vector>

namespace limen::cpu {
namespace {

/// The runs of `foreground` that contain a bit of `seeds`.
uint64_t fill_seeded_runs(uint64_t seeds, uint64_t foreground) {
  uint64_t rightward = foreground;
  uint64_t leftward = foreground;
  for (int shift = 1; shift < word_bits; shift *= 2) {
    seeds |= (rightward & (seeds << shift)) | (leftward & (seeds >> shift));
    rightward &= rightward << shift;
    leftward &= leftward >> shift;
  }
  return seeds;
}

}  // namespace

BitMask flood_fill_mask(const BitMask& mask, Connectivity connectivity, const BitMask& seeds) {
  struct FrontierWord {
    int word;
    int y;
    uint64_t bits;
  };

  const Size word_grid = mask.get_size().get_size_in_words();
  // Large enough for the objects along the image border.
  const size_t max_frontier_size = 5 * (size_t(word_grid.height) + word_grid.width);
  BitMask result = BitMask::make_zeros(mask.get_backend(), mask.get_size());
  std::vector<FrontierWord> frontier;
  const auto enqueue_word = [&, foreground = mask.get_view(), visited = result.get_view()](int word, int y,
                                                                                           uint64_t bits) {
    if (bits == 0 || !word_grid.contains_point(word, y)) return;
    bits &= foreground.get_row(y)[word] & ~visited.get_row(y)[word];
    if (bits == 0) return;
    bits = fill_seeded_runs(bits, foreground.get_row(y)[word]);
    visited.get_row(y)[word] |= bits;
    frontier.push_back({word, y, bits});
  };

  for (int y = 0; y < word_grid.height && frontier.size() <= max_frontier_size; ++y) {
    const uint64_t* row = seeds.get_view().get_row(y);
    for (int word = 0; word < word_grid.width; ++word) enqueue_word(word, y, row[word]);
  }
  const bool is_eight_connected = connectivity == Connectivity::eight;
  for (size_t next = 0; next < frontier.size(); ++next) {
    if (frontier.size() > max_frontier_size) return {};
    const auto [word, y, bits] = frontier[next];
    for (int dy = -1; dy <= 1; ++dy) {
      if (dy != 0) enqueue_word(word, y + dy, is_eight_connected ? bits | bits << 1 | bits >> 1 : bits);
      if (dy != 0 && !is_eight_connected) continue;
      enqueue_word(word - 1, y + dy, bits << (word_bits - 1));
      enqueue_word(word + 1, y + dy, bits >> (word_bits - 1));
    }
  }
  return result;
}

}  // namespace limen::cpu
