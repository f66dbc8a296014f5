#include <tbb/task_arena.h>

#include <numeric>

#include "gpu/cpu/executor.hpp"
#include "gpu/cpu/primitives.hpp"
#include "gpu/kernels/pixel/pixel_functors.hpp"

namespace limen::cpu {
namespace {

/// Has `Copies` counters per bin. Adjacent pixels often share a bin, and a single counter would serialise their
/// increments.
template <class T, int Copies>
class BinCounters {
 public:
  /// The minimum pixel count that amortises the cost of a separate table.
  static constexpr size_t min_pixel_count = 1 << 17;

  BinCounters(Backend& backend, Binning binning, size_t bin_count)
      : binning_(binning), table_(Array<uint32_t>::make_zeros(backend, bin_count * Copies)) {}

  /// Counts `get_value(i)` for each i below `count`.
  void add_values(int count, auto get_value) {
    uint32_t* __restrict counters = table_.get_data();
    const Binning binning = binning_;
    int x = 0;
    for (; x + 8 <= count; x += 8) {
      for (int i = 0; i < 8; ++i) ++counters[size_t(binning(get_value(x + i))) * Copies + i % Copies];
    }
    for (; x < count; ++x) ++counters[size_t(binning(get_value(x))) * Copies];
  }

  void add_values(const T* pixels, int count) {
    add_values(count, [pixels](int x) { return pixels[x]; });
  }

  uint32_t operator[](size_t bin) const {
    return std::accumulate(table_.get_data() + bin * Copies, table_.get_data() + (bin + 1) * Copies, 0U);
  }

  void add_to_counts(std::vector<uint32_t>& counts) const {
    for (size_t bin = 0; bin < counts.size(); ++bin) counts[bin] += (*this)[bin];
  }

 private:
  Binning binning_;
  Array<uint32_t> table_;
};

/// A core executes about one increment per cycle, so counting pairs of bytes is nearly twice as fast.
class PairCounters {
 public:
  static constexpr size_t min_pixel_count = 1 << 20;

  PairCounters(Backend& backend, Binning binning, size_t bin_count)
      : pairs_(backend, binning, bin_count * bin_count), singles_(backend, binning, bin_count) {}

  void add_values(const uint8_t* pixels, int count) {
    pairs_.add_values(count / 2, [pixels](int pair) {
      return bit_cast<uint16_t>(Pack<uint8_t, 2>::load_aligned_values(pixels + 2 * pair));
    });
    singles_.add_values(pixels + count - count % 2, count % 2);
  }

  void add_to_counts(std::vector<uint32_t>& counts) const {
    std::array<uint32_t, 256> second_byte_counts{};
    for (size_t first = 0; first < 256; ++first) {
      uint32_t total = singles_[first];
      for (size_t second = 0; second < 256; ++second) {
        total += pairs_[256 * first + second];
        second_byte_counts[second] += pairs_[256 * first + second];
      }
      counts[first] += total;
    }
    for (size_t second = 0; second < 256; ++second) counts[second] += second_byte_counts[second];
  }

 private:
  BinCounters<uint16_t, 2> pairs_;
  BinCounters<uint8_t, 1> singles_;
};

/// On a small 16-bit image, clearing and merging 65,536 counters would take longer than counting.
template <class T>
size_t get_required_bin_count(const Image<T>& image, Binning binning) {
  if constexpr (std::same_as<T, uint16_t>) {
    if (image.get_size().get_area() <= 1 << 21)
      return size_t(Executor::reduce_values<MinMaxAccumulator<T>>(image.get_view(), {}).get_range().high) + 1;
  }
  return binning.get_bin_count<T>();
}

/// Counts partially valid words pixel by pixel; runs of scattered valid pixels are too short to benefit from batching.
template <class T>
void add_valid_pixels(auto& table, const T* pixels, const uint64_t* valid, int word_count) {
  for (int word = 0; word < word_count; ++word, pixels += word_bits) {
    if (valid[word] == ~uint64_t{0}) {
      table.add_values(pixels, word_bits);
    } else {
      for (uint64_t bits = valid[word]; bits != 0; bits &= bits - 1)
        table.add_values(pixels + find_lowest_set_bit(bits), 1);
    }
  }
}

template <class Table, class T>
std::vector<uint32_t> count_bins_with_table(const Image<T>& image, ConstBitMaskView valid, Binning binning) {
  std::vector<uint32_t> counts(get_required_bin_count(image, binning));
  std::mutex mutex;
  // Clearing and merging a table is costly, so no core takes more than one strip.
  const int rows_per_core = image.get_size().height / tbb::this_task_arena::max_concurrency();
  const int rows_per_table = int(Table::min_pixel_count / image.get_size().width);
  parallel_for_strips(image.get_size(), std::max(rows_per_core, rows_per_table), [&](int top, int bottom) {
    Table table(image.get_backend(), binning, counts.size());
    for (int y = top; y < bottom; ++y) {
      if (valid) {
        add_valid_pixels(table, image.get_view().get_row(y), valid.get_row(y), image.get_size().get_words_per_row());
      } else {
        table.add_values(image.get_view().get_row(y), image.get_size().width);
      }
    }
    const std::scoped_lock lock(mutex);
    table.add_to_counts(counts);
  });
  return counts;
}

}  // namespace

std::vector<uint32_t> WindowOpsImpl::count_bins(const AnyImage& image, const BitMask& valid, Binning binning) {
  return std::visit(
      [&]<class T>(const Image<T>& typed) {
        if constexpr (sizeof(T) == 1) {
          if (typed.get_size().get_area() >= 2 * PairCounters::min_pixel_count)
            return count_bins_with_table<PairCounters>(typed, valid.get_view(), binning);
        }
        return count_bins_with_table<BinCounters<T, (sizeof(T) == 1 ? 4 : 2)>>(typed, valid.get_view(), binning);
      },
      image);
}

}  // namespace limen::cpu
