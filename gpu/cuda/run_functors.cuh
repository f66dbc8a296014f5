#pragma once

#include "gpu/kernels/object/runs.hpp"

// The functors that unite and label all runs in parallel.
namespace limen {

/// Most runs are adjacent to at most one run above, and are linked here without an atomic operation.
struct LinkRuns {
  RunIndex index;
  const Run* runs;
  Connectivity connectivity;
  uint32_t* parents;
  RunIndex::Span* adjacent_spans;

  LIMEN_HOST_DEVICE void operator()(uint32_t run) const {
    const RunIndex::Span above = index.find_adjacent_runs_above(runs[run], connectivity);
    parents[run] = above.begin < above.end ? above.begin : run;
    adjacent_spans[run] = above;
  }
};

struct UniteRuns {
  const RunIndex::Span* adjacent_spans;
  UnionFind sets;

  LIMEN_HOST_DEVICE void operator()(uint32_t run) const {
    // Compress the path even if there is nothing to unite; otherwise other threads would traverse the full height of a
    // tall object.
    sets.compress_path(run);
    const RunIndex::Span above = adjacent_spans[run];
    for (uint32_t other = above.begin + 1; other < above.end; ++other) sets.unite_sets(run, other);
  }
};

struct WriteLabels {
  static constexpr int group_width = 8;

  RunIndex index;
  const uint32_t* object_indices;
  ImageView<uint32_t> labels;

  LIMEN_HOST_DEVICE void operator()(int column, int y) const {
    const int x = column * group_width;
    const auto bits = uint8_t(index.mask.get_row(y)[unsigned(x) / word_bits] >> (x & 63));
    Pack<uint32_t, group_width> values{};
    if (bits != 0) {
      const unsigned start_bits = unsigned(index.get_run_start_bits(int(unsigned(x) / word_bits), y) >> (x & 63)) & ~1U;
      uint32_t run = index.count_runs_up_to(x, y) - 1;
      for (int i = 0; i < group_width; ++i) {
        run += (start_bits >> i) & 1;
        if ((bits >> i) & 1) values[i] = object_indices[run] + 1;
      }
    }
    values.store_aligned_values(&labels(x, y));
  }
};

}  // namespace limen
