#pragma once

#include <array>
#include <vector>

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

namespace limen::cpu {

/// An 8-bit median filter whose cost is independent of the radius (Perreault and Hébert, 2007). Column histograms slide
/// vertically, and the window histogram slides horizontally. The histograms are cumulative, so each update is a few
/// vector operations with no search.
class HistogramMedian {
 public:
  static constexpr int stripe_width = 1024;

  HistogramMedian(ImageView<const uint8_t> image, ConstBitMaskView valid, int radius)
      : image_(image), valid_(valid), radius_(radius) {
    std::fill(step_table_.begin() + level_count, step_table_.end(), 1);
  }

  void filter_stripe(int left, int top, int bottom, ImageView<uint8_t> result) {
    const int width = min_value(stripe_width, image_.size.width - left);
    // Stores of bytes may alias any member, so the loops use locals.
    const int side = 2 * radius_ + 1;
    columns_.assign(width + side, {});
    Column* const columns = columns_.data();
    const int8_t* const step_table = step_table_.data();
    std::vector<uint16_t> offsets(2 * columns_.size());
    uint16_t* const leaving = offsets.data();
    uint16_t* const entering = leaving + columns_.size();
    const auto advance_column = [=](int i) {
      add_difference(columns[i].counts.data(), step_table + leaving[i], step_table + entering[i]);
    };

    for (int y = top - radius_; y < top + radius_; ++y) {
      find_step_offsets(left, y, entering);
      for (int i = 1; i < width + side; ++i) advance_column(i);
    }
    for (int y = top; y < bottom; ++y) {
      if (y > top) find_step_offsets(left, y - radius_ - 1, leaving);
      find_step_offsets(left, y + radius_, entering);
      alignas(64) std::array<int16_t, level_count> window{};
      for (int i = 1; i < side; ++i) {
        advance_column(i);
        for (int level = 0; level < level_count; ++level) window[level] += columns[i].counts[level];
      }
      uint8_t* const medians = result.get_row(y) + left;
      for (int x = 0; x < width; ++x) {
        advance_column(x + side);
        medians[x] = advance_window(window.data(), columns[x].counts.data(), columns[x + side].counts.data());
      }
    }
  }

 private:
  static constexpr int level_count = 256;

  /// A column's cumulative histogram: the number of its pixels at or below each level. Column 0 stays empty.
  struct alignas(64) Column {
    std::array<int8_t, level_count> counts;
  };

  /// For each column except the first, writes the offset in `step_table_` of the cumulative histogram of its pixel in
  /// row `y`. That histogram is 0 below the pixel's value and 1 from that value up; it is all 0 for an invalid pixel.
  void find_step_offsets(int left, int y, uint16_t* offsets) const {
    const int width = image_.size.width;
    const int first_x = left - 1 - radius_;
    const auto count = int(columns_.size());
    y = mirror_index(y, image_.size.height);
    const uint8_t* const row = image_.get_row(y);
    const auto set_offset = [&](int i) {
      const int x = mirror_index(first_x + i, width);
      offsets[i] = valid_.is_valid_pixel(x, y) ? level_count - row[x] : 0;
    };
    // Columns within the image need no mirroring, and no test if every pixel is valid.
    const int inner_begin = valid_ ? count : min_value(max_value(-first_x, 1), count);
    const int inner_end = max_value(min_value(width - first_x, count), inner_begin);
    for (int i = 1; i < inner_begin; ++i) set_offset(i);
    for (int i = inner_begin; i < inner_end; ++i) offsets[i] = level_count - row[first_x + i];
    for (int i = inner_end; i < count; ++i) set_offset(i);
  }

  static void add_difference(int8_t* __restrict counts, const int8_t* leaving, const int8_t* entering) {
    for (int level = 0; level < level_count; ++level) counts[level] += entering[level] - leaving[level];
  }

  static uint8_t advance_window(int16_t* __restrict window, const int8_t* leaving, const int8_t* entering) {
    const int count = window[level_count - 1] + entering[level_count - 1] - leaving[level_count - 1];
    const auto half = int16_t((count + 1) / 2);
    int16_t median = 0;
    for (int level = 0; level < level_count; ++level) {
      window[level] += int8_t(entering[level] - leaving[level]);
      median += int16_t(window[level] < half);
    }
    return uint8_t(median);
  }

  ImageView<const uint8_t> image_;
  ConstBitMaskView valid_;
  int radius_;
  std::array<int8_t, 2 * level_count> step_table_{};
  std::vector<Column> columns_;
};

}  // namespace limen::cpu
