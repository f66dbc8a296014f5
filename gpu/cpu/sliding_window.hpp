#pragma once

#include <vector>

#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/rows.hpp"
#include "gpu/cpu/running_totals.hpp"
#include "gpu/kernels/window/window_sums.hpp"

namespace limen::cpu {

/// Computes window sums row by row, at a cost independent of the radius: column sums slide down, and a window sum is
/// the difference of two of their prefix sums (Chan, arXiv:1905.13038). If `NeedsDeviation` is false, the squares are
/// skipped and WindowStats::deviation is invalid.
template <class T, class Word, bool NeedsDeviation>
class SlidingWindow {
 public:
  SlidingWindow(ImageView<const T> image, const Window& window, int first_row)
      : image_(image),
        window_(window),
        y_(first_row),
        values_(image.size.width + 2 * size_t(window.radius)),
        squares_(values_.size()),
        value_totals_(values_.size() + 1),
        square_totals_(values_.size() + 1) {
    for (int y = first_row - window.radius - 1; y < first_row + window.radius; ++y) update_column_sums<+1>(y);
  }

  /// Writes `callback(WindowStats)` to `out` for each pixel of the next row.
  template <class Out, class Callback>
  void process_next_row(Out* __restrict out, Callback callback) {
    update_column_sums<-1>(y_ - window_.radius - 1);
    update_column_sums<+1>(y_ + window_.radius);
    scan_column_sums();

    const Window window = window_;
    const int width = image_.size.width;
    const int side = window.get_side_length();
    const T* pixels = image_.get_row(y_++);
    const Word* values = value_totals_.data();
    const Word* squares = square_totals_.data();
    for (int x = 0; x < width; ++x) {
      const WindowSums<Word> sums{values[x + side] - values[x], NeedsDeviation ? squares[x + side] - squares[x] : 0};
      out[x] = callback(sums.compute_stats(pixels[x], window));
    }
  }

 private:
  template <int Sign>
  void update_column_sums(int unmirrored_y) {
    const int y = mirror_index(unmirrored_y, image_.size.height);
    const T* pixels = image_.get_row(y);
    const Quantizer quantizer = window_.quantizer;
    Word* __restrict values = values_.data() + window_.radius;
    Word* __restrict squares = squares_.data() + window_.radius;
    const auto update_column = [&](int x, bool is_valid) {
      const auto sums = WindowSums<Word>::make_pixel_sums(quantizer.encode_pixel(pixels[x]), is_valid);
      values[x] += Sign > 0 ? sums.values : -sums.values;
      if constexpr (NeedsDeviation) squares[x] += Sign > 0 ? sums.squares : -sums.squares;
    };
    const int width = image_.size.width;
    if (!window_.valid) {
      for (int x = 0; x < width; ++x) update_column(x, true);
      return;
    }
    for (int x = 0; x < width; x += word_bits) {
      const uint64_t bits = window_.valid.get_row(y)[x / word_bits];
      const uint64_t count = bits == 0 ? 0 : min_value(word_bits, width - x);
      for (uint64_t i = 0; i < count; ++i) update_column(x + int(i), ((bits >> i) & 1) != 0);
    }
  }

  void scan_column_sums() {
    mirror_margins(values_.data() + window_.radius, image_.size.width, window_.radius);
    compute_running_totals(values_.data(), value_totals_.data() + 1, values_.size());
    if constexpr (!NeedsDeviation) return;
    mirror_margins(squares_.data() + window_.radius, image_.size.width, window_.radius);
    compute_running_totals(squares_.data(), square_totals_.data() + 1, squares_.size());
  }

  ImageView<const T> image_;
  Window window_;
  int y_;
  std::vector<Word> values_, squares_;
  std::vector<Word> value_totals_, square_totals_;
};

/// Calls `callback(sliding, top, bottom)` for strips of rows, in parallel.
template <bool NeedsDeviation, class T>
void slide_window(ImageView<const T> image, const Window& window, const auto& callback) {
  dispatch_sum_type<T>(window, [&]<class Word>(WindowSums<Word>) {
    parallel_for_strips(image.size, window.get_side_length(), [&](int top, int bottom) {
      SlidingWindow<T, Word, NeedsDeviation> sliding(image, window, top);
      callback(sliding, top, bottom);
    });
  });
}

}  // namespace limen::cpu
