#pragma once

#include "gpu/core/label_map.hpp"
#include "gpu/kernels/object/union_find.hpp"

// The functors of connected-component labelling. They operate on runs, and find a pixel's run by a population count.
namespace limen {

/// Finds the runs of a label map by position.
struct RunIndex {
  ConstBitMaskView mask;
  const uint32_t* run_offsets;
  /// The words of LabelMap::run_breaks, or null.
  const uint64_t* run_breaks = nullptr;

  constexpr uint64_t get_break_bits(int word, int y) const {
    return run_breaks ? run_breaks[get_word_index(word, y)] : 0;
  }

  /// The bits of a word at which a run begins.
  constexpr uint64_t get_run_start_bits(int word, int y) const {
    const uint64_t* row = mask.get_row(y);
    const uint64_t continued = (row[word] << 1) | (word > 0 ? row[word - 1] >> 63 : 0);
    return row[word] & ~(continued & ~get_break_bits(word, y));
  }

  /// The bits of a word that are the last of their run.
  constexpr uint64_t get_run_end_bits(int word, int y) const {
    const auto get_unbroken_bits = [&](int index) { return mask.get_row(y)[index] & ~get_break_bits(index, y); };
    const uint64_t next_word = word + 1 < mask.size.get_words_per_row() ? get_unbroken_bits(word + 1) : 0;
    return mask.get_row(y)[word] & ~((get_unbroken_bits(word) >> 1) | (next_word << 63));
  }

  constexpr size_t get_word_index(int word, int y) const { return size_t(y) * mask.size.get_words_per_row() + word; }

  /// The number of runs that start at or before (x, y) in raster order. If the pixel is set, it belongs to the last of
  /// these runs.
  LIMEN_HOST_DEVICE uint32_t count_runs_up_to(int x, int y) const {
    const int word = int(unsigned(x) / word_bits);
    return run_offsets[get_word_index(word, y)] +
           count_set_bits(get_run_start_bits(word, y) & make_bit_range(0, x & 63));
  }

  /// The index of the first run that overlaps `word`; the run may start in an earlier word.
  constexpr uint32_t find_first_run(int word, int y) const {
    return run_offsets[get_word_index(word, y)] - uint32_t(mask.get_row(y)[word] & ~get_run_start_bits(word, y) & 1);
  }

  struct Span {
    uint32_t begin;
    uint32_t end;
  };

  /// The runs of the previous row that are adjacent to `run`.
  LIMEN_HOST_DEVICE Span find_adjacent_runs_above(Run run, Connectivity connectivity) const {
    if (run.y == 0) return {0, 0};
    const int margin = connectivity == Connectivity::eight ? 1 : 0;
    const int left = max_value(run.begin - margin, 0);
    const int right = min_value(run.end + margin, mask.size.width) - 1;
    return {count_runs_up_to(left, run.y - 1) - mask(left, run.y - 1), count_runs_up_to(right, run.y - 1)};
  }
};

inline RunIndex make_run_index(const LabelMap& objects) {
  return {objects.mask.get_view(), objects.run_offsets.get_data(), objects.run_breaks.get_view().data};
}

/// `functor` with a constant null `index.run_breaks`, so that the compiler drops the tests for it.
template <class Functor>
struct WithoutRunBreaks {
  Functor functor;

  template <class... Indices>
  LIMEN_HOST_DEVICE auto operator()(Indices... indices) const {
    Functor specialised = functor;
    specialised.index.run_breaks = nullptr;
    return specialised(indices...);
  }
};

/// Calls `callback` with `functor`, or with its faster form if its index has no run breaks.
template <class Functor, class Callback>
auto dispatch_run_functor(const Functor& functor, const Callback& callback) {
  return functor.index.run_breaks ? callback(functor) : callback(WithoutRunBreaks<Functor>{functor});
}

struct CountRuns {
  RunIndex index;
  uint32_t* counts;

  LIMEN_HOST_DEVICE void operator()(int word, int y) const {
    counts[index.get_word_index(word, y)] = count_set_bits(index.get_run_start_bits(word, y));
  }
};

/// Writes the run endpoints that lie in one part of a word, `Bits` pixels wide.
template <int Bits>
struct ExtractRuns {
  static constexpr int parts_per_word = word_bits / Bits;

  RunIndex index;
  Run* runs;

  LIMEN_HOST_DEVICE void operator()(int part, int y) const {
    const int word = part / parts_per_word;
    const uint64_t part_mask = make_bit_range(0, Bits - 1) << (part % parts_per_word * Bits);
    const uint64_t lower_bits_mask = (part_mask & (~part_mask + 1)) - 1;
    if ((index.mask.get_row(y)[word] & part_mask) == 0) return;
    const uint64_t start_bits = index.get_run_start_bits(word, y);
    Run* run = runs + index.run_offsets[index.get_word_index(word, y)] + count_set_bits(start_bits & lower_bits_mask);
    for (uint64_t remaining_bits = start_bits & part_mask; remaining_bits != 0;
         remaining_bits &= remaining_bits - 1, ++run) {
      run->y = y;
      run->begin = word * word_bits + find_lowest_set_bit(remaining_bits);
    }
    const uint64_t end_bits = index.get_run_end_bits(word, y);
    run = runs + index.find_first_run(word, y) + count_set_bits(end_bits & lower_bits_mask);
    for (uint64_t remaining_bits = end_bits & part_mask; remaining_bits != 0;
         remaining_bits &= remaining_bits - 1, ++run) {
      run->end = word * word_bits + find_lowest_set_bit(remaining_bits) + 1;
    }
  }
};

struct MarkRoots {
  const uint32_t* parents;
  uint32_t* marks;

  constexpr void operator()(uint32_t run) const { marks[run] = parents[run] == run ? 1 : 0; }
};

/// A root is its object's first run, so counting the roots before it numbers objects in raster order.
struct LabelRuns {
  UnionFind sets;
  const uint32_t* root_offsets;
  uint32_t* object_indices;

  LIMEN_HOST_DEVICE void operator()(uint32_t run) const { object_indices[run] = root_offsets[sets.compress_path(run)]; }
};

struct FlagSeededObjects {
  const Run* runs;
  const uint32_t* object_indices;
  ConstBitMaskView seeds;
  uint32_t* flags;

  LIMEN_HOST_DEVICE void operator()(uint32_t index) const {
    const Run run = runs[index];
    for (int word = run.begin / word_bits; word * word_bits < run.end; ++word) {
      const int x = word * word_bits;
      if ((seeds.get_row(run.y)[word] & make_bit_range(max_value(run.begin - x, 0), min_value(run.end - 1 - x, 63))) !=
          0) {
        // Load first, to avoid one store per run to a large object's flag.
        if (load_atomic(flags[object_indices[index]]) == 0) store_atomic(flags[object_indices[index]], 1);
        return;
      }
    }
  }
};

struct FlagObjectsInRange {
  const double* values;
  double low;
  double high;
  uint32_t* flags;

  constexpr void operator()(uint32_t object) const { flags[object] = values[object] >= low && values[object] <= high; }
};

struct WriteFlaggedObjects {
  RunIndex index;
  const uint32_t* object_indices;
  const uint32_t* flags;
  BitMaskView result;

  LIMEN_HOST_DEVICE void operator()(int word, int y) const {
    uint64_t remaining_bits = index.mask.get_row(y)[word];
    uint64_t result_bits = 0;
    for (uint32_t run = remaining_bits != 0 ? index.find_first_run(word, y) : 0; remaining_bits != 0; ++run) {
      // Adding the lowest set bit carries through the first run and clears it.
      uint64_t later_run_bits = remaining_bits & (remaining_bits + (remaining_bits & (~remaining_bits + 1)));
      if (index.run_breaks) {
        const uint64_t break_bits = index.get_break_bits(word, y) & remaining_bits & (remaining_bits - 1);
        later_run_bits |= remaining_bits & (break_bits | (~break_bits + 1));
      }
      if (flags[object_indices[run]] != 0) result_bits |= remaining_bits ^ later_run_bits;
      remaining_bits = later_run_bits;
    }
    result.get_row(y)[word] = result_bits;
  }
};

}  // namespace limen
