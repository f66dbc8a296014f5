#include "gpu/cpu/sample_mask.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "gpu/cpu/parallel.hpp"

namespace limen::cpu {
namespace {

/// The number of set pixels in each column of a band of rows, bit-sliced: plane `p` holds bit `p` of every count.
class ColumnCounts {
 public:
  void count_band(ConstBitMaskView mask, int top, int height) {
    word_count_ = mask.size.get_words_per_row();
    plane_count_ = std::bit_width(unsigned(height));
    // One more word, for the position at the end of the row.
    planes_.assign(size_t(plane_count_) * (word_count_ + 1), 0);
    for (int row = 0; row < height; ++row) {
      carries_.assign(mask.get_row(top + row), mask.get_row(top + row) + word_count_);
      for (int plane = 0; plane < std::bit_width(unsigned(row + 1)); ++plane)
        add_carries(&planes_[plane * (word_count_ + 1)], carries_.data(), word_count_);
    }
    word_prefixes_.assign(word_count_ + 1, 0);
    for (size_t word = 0; word < word_count_; ++word)
      word_prefixes_[word + 1] = word_prefixes_[word] + count_in_word(word, ~uint64_t{0});
  }

  /// The number of set pixels in the columns left of `x`.
  uint64_t count_left_of(int x) const {
    return word_prefixes_[x >> 6] + count_in_word(x >> 6, (uint64_t{1} << (x & 63)) - 1);
  }

 private:
  static void add_carries(uint64_t* __restrict sums, uint64_t* __restrict carries, size_t count) {
    for (size_t word = 0; word < count; ++word) {
      const uint64_t sum = sums[word];
      sums[word] = sum ^ carries[word];
      carries[word] &= sum;
    }
  }

  uint64_t count_in_word(size_t word, uint64_t columns) const {
    uint64_t count = 0;
    for (int plane = plane_count_ - 1; plane >= 0; --plane)
      count = 2 * count + count_set_bits(planes_[plane * (word_count_ + 1) + word] & columns);
    return count;
  }

  size_t word_count_ = 0;
  int plane_count_ = 0;
  std::vector<uint64_t> planes_;
  std::vector<uint64_t> carries_;
  std::vector<uint64_t> word_prefixes_;
};

}  // namespace

void sample_mask_coarsely(const SampleMaskCoarsely& functor) {
  const Size size = functor.samples.size;
  // The samples on the image are consecutive.
  int first_column = 0;
  while (first_column < size.width && functor.columns[first_column].is_empty()) ++first_column;
  std::vector<std::pair<int, int>> spans;
  for (int column = first_column; column < size.width && !functor.columns[column].is_empty(); ++column)
    spans.push_back(SampleMaskCoarsely::round_span(functor.columns[column]));

  parallel_for_chunks(size.height, 16, [&](size_t begin, size_t end) {
    ColumnCounts counts;
    std::vector<float> set_counts(spans.size());
    for (auto row = int(begin); row < int(end); ++row) {
      uint8_t* const samples = functor.samples.get_row(row);
      std::fill_n(samples, size.width, 0);
      if (functor.rows[row].is_empty()) continue;
      const std::pair<int, int> band = SampleMaskCoarsely::round_span(functor.rows[row]);
      counts.count_band(functor.mask, band.first, band.second);
      int position = 0;
      uint64_t prefix = 0;
      for (size_t i = 0; i < spans.size(); ++i) {
        const auto [left, width] = spans[i];
        const uint64_t left_prefix = left == position ? prefix : counts.count_left_of(left);
        position = left + width;
        prefix = counts.count_left_of(position);
        set_counts[i] = float(int64_t(prefix - left_prefix));
      }
      // A loop of its own, which vectorises.
      std::transform(set_counts.begin(), set_counts.end(), spans.begin(), samples + first_column,
                     [height = band.second](float set_count, const std::pair<int, int>& span) {
                       return SampleMaskCoarsely::compute_coverage(set_count, span.second, height);
                     });
    }
  });
}

}  // namespace limen::cpu
