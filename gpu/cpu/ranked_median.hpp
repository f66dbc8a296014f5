#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "gpu/core/scalar.hpp"
#include "gpu/cpu/rank_search.hpp"
#include "gpu/ops/window_ops.hpp"

namespace limen::cpu {

/// A tiled median filter for any radius and validity mask. The tile's pixels are sorted once. Each column's window then
/// slides down and tracks the number of its pixels below a pivot rank; a short search from the pivot finds the median.
template <class T>
class RankedMedian {
 public:
  RankedMedian(ImageView<const T> image, int radius) : image_(image), radius_(radius), side_(2 * radius + 1) {}

  /// A larger tile has less margin overhead in the sort, but the ranks within a window are further apart.
  static int get_tile_side(int radius) { return radius <= 6 ? 32 : radius <= 27 ? 64 : 128; }
  static_assert(128 + 2 * max_median_radius <= RankSearch::max_side);

  void filter_tile(int left, int top, Size tile, ConstBitMaskView valid, ImageView<T> result) {
    valid_ = valid;
    stride_ = round_up_to_multiple(tile.width, lanes) + 2 * radius_;
    sort_pixels(left - radius_, top - radius_, {tile.width + 2 * radius_, tile.height + 2 * radius_});
    RankSearch search{columns_.data(), rows_.data(), side_, tile.width};
    search.pivots.fill(uint16_t(sorted_.size() / 2 / word_bits * word_bits));
    if (!valid_) search.counts.fill(int16_t(side_ * side_));
    for (int y = 1 - side_; y < tile.height; ++y) {
      const uint16_t* leaving = get_rank_row(max_value(y - 1, -1));
      const uint16_t* entering = get_rank_row(y + side_ - 1);
      for (int x = 0; x < tile.width; x += lanes) {
        update_counts(&search.below_counts[x], leaving + x, entering + x, &search.pivots[x]);
        // Row -1 contains only `unranked`, so using it as the pivots counts all valid pixels.
        if (valid_) update_counts(&search.counts[x], leaving + x, entering + x, get_rank_row(-1));
      }
      if (y < 0) continue;
      search.find_medians(y);
      T* medians = &result(left, top + y);
      for (int x = 0; x < tile.width; ++x)
        medians[x] = search.counts[x] > 0 ? decode_order_key<T>(get_key(sorted_[search.medians[x]]) + min_key_) : 0;
    }
  }

 private:
  static constexpr int lanes = 32;
  static constexpr uint16_t unranked = 0xFFFF;

  /// A pixel's sort key in the high bits, its row in bits 8 to 15, and its column in bits 0 to 7.
  using Entry = std::conditional_t<sizeof(T) <= 2, uint32_t, uint64_t>;
  static constexpr uint32_t get_key(Entry entry) { return uint32_t(entry >> 16); }

  uint16_t* get_rank_row(int row) { return ranks_.data() + (row + 1) * stride_; }

  void sort_pixels(int left, int top, Size size) {
    read_pixels(left, top, size);
    uint32_t low = ~0U;
    uint32_t high = 0;
    for (const Entry entry : sorted_) low = min_value(low, get_key(entry)), high = max_value(high, get_key(entry));
    for (Entry& entry : sorted_) entry -= Entry{low} << 16;
    min_key_ = low;
    const int bits = sorted_.empty() ? 0 : std::bit_width(high - low);
    const int pass_count = divide_rounding_up(bits, 11);
    for (int pass = 0; pass < pass_count; ++pass)
      sort_by_digit(16 + pass * divide_rounding_up(bits, pass_count), divide_rounding_up(bits, pass_count));

    const size_t count = sorted_.size();
    columns_.assign(round_up_to_multiple(count, word_bits), RankSearch::max_side);
    rows_.resize(columns_.size());
    ranks_.assign(size_t(size.height + 1) * stride_, unranked);
    unpack_coordinates(sorted_.data(), count, columns_.data(), rows_.data());
    uint16_t* const ranks = get_rank_row(0);
    for (size_t rank = 0, stride = stride_; rank < count; ++rank)
      ranks[rows_[rank] * stride + columns_[rank]] = uint16_t(rank);
  }

  static void unpack_coordinates(const Entry* entries, size_t count, uint8_t* __restrict columns,
                                 uint8_t* __restrict rows) {
    for (size_t i = 0; i < count; ++i) columns[i] = uint8_t(entries[i]), rows[i] = uint8_t(entries[i] >> 8);
  }

  void read_pixels(int left, int top, Size size) {
    sorted_.resize(size.get_area());
    Entry* entries = sorted_.data();
    const bool is_interior = !valid_ && left >= 0 && left + size.width <= image_.size.width;
    for (int row = 0; row < size.height; ++row) {
      const int y = mirror_index(top + row, image_.size.height);
      const T* pixels = image_.get_row(y);
      const auto make_entry = [&](int x, int column) {
        return Entry{encode_order_key(pixels[x])} << 16 | uint32_t(row << 8 | column);
      };
      if (is_interior) {
#pragma GCC ivdep
        for (int column = 0; column < size.width; ++column) entries[column] = make_entry(left + column, column);
        entries += size.width;
        continue;
      }
      for (int column = 0; column < size.width; ++column) {
        const int x = mirror_index(left + column, image_.size.width);
        *entries = make_entry(x, column);
        entries += valid_.is_valid_pixel(x, y);
      }
    }
    sorted_.resize(entries - sorted_.data());
  }

  void sort_by_digit(int shift, int bits) {
    const uint32_t bucket_count = 1U << bits;
    bucket_offsets_.assign(bucket_count, 0);
    uint32_t* const bucket_offsets = bucket_offsets_.data();
    for (const Entry entry : sorted_) ++bucket_offsets[(entry >> shift) & (bucket_count - 1)];
    std::exclusive_scan(bucket_offsets, bucket_offsets + bucket_count, bucket_offsets, 0U);
    scratch_.resize(sorted_.size());
    Entry* const out = scratch_.data();
    for (const Entry entry : sorted_) out[bucket_offsets[(entry >> shift) & (bucket_count - 1)]++] = entry;
    sorted_.swap(scratch_);
  }

  /// Slides `lanes` windows down one row, and updates their `counts` of ranks below `pivots`.
  void update_counts(int16_t* __restrict counts, const uint16_t* leaving, const uint16_t* entering,
                     const uint16_t* pivots) const {
    int16_t changes[lanes] = {};
    for (int dx = 0; dx < side_; ++dx) {
      LIMEN_LANES
      for (int i = 0; i < lanes; ++i) changes[i] += (entering[dx + i] < pivots[i]) - (leaving[dx + i] < pivots[i]);
    }
    LIMEN_LANES
    for (int i = 0; i < lanes; ++i) counts[i] += changes[i];
  }

  ImageView<const T> image_;
  ConstBitMaskView valid_;
  int radius_;
  int side_;
  int stride_ = 0;
  /// Subtracted from every key in `sorted_`.
  uint32_t min_key_ = 0;
  std::vector<Entry> sorted_, scratch_;
  std::vector<uint32_t> bucket_offsets_;
  /// The coordinates of each rank, and the rank at each coordinate.
  std::vector<uint8_t> columns_, rows_;
  std::vector<uint16_t> ranks_;
};

}  // namespace limen::cpu
