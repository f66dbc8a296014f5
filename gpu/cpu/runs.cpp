#include "gpu/cpu/runs.hpp"

#include <vector>

#include "gpu/cpu/parallel.hpp"
#include "gpu/kernels/object/runs.hpp"

namespace limen::cpu {
namespace {

/// The index of the first run of row `y`; the total run count if `y` is the image height.
uint32_t get_first_run(const LabelMap& objects, int y) {
  const Size size = objects.mask.get_size();
  return y < size.height ? objects.run_offsets.get_data()[size_t(y) * size.get_words_per_row()]
                         : uint32_t(objects.runs.get_size());
}

/// Unites the adjacent runs in rows [top, bottom). Each run takes the parent of the first adjacent run above, which
/// keeps paths short. Runs adjacent to several are deferred, so that the main loop has no branch to mispredict on noisy
/// masks.
void unite_strip_runs(const LabelMap& objects, UnionFind sets, int top, int bottom) {
  // Without run breaks, so that the compiler drops the tests for them.
  const RunIndex index{objects.mask.get_view(), objects.run_offsets.get_data()};
  const Connectivity connectivity = objects.connectivity;
  const Run* const runs = objects.runs.get_data();
  std::vector<RunIndex::Span> deferred_spans(objects.mask.get_size().width / 2 + 2);
  for (uint32_t run = get_first_run(objects, top); run < get_first_run(objects, top + 1); ++run)
    sets.parents[run] = run;
  for (int y = top + 1; y < bottom; ++y) {
    size_t deferred_count = 0;
    for (uint32_t run = get_first_run(objects, y), end = get_first_run(objects, y + 1); run < end; ++run) {
      const RunIndex::Span above = index.find_adjacent_runs_above({y, runs[run].begin, runs[run].end}, connectivity);
      sets.parents[run] = run;
      sets.parents[run] = sets.parents[above.begin < above.end ? above.begin : run];
      deferred_spans[deferred_count] = above;
      deferred_count += above.begin + 1 < above.end;
    }
    for (const RunIndex::Span above : std::span(deferred_spans).first(deferred_count)) {
      for (uint32_t run = above.begin + 1; run < above.end; ++run) {
        if (sets.parents[run - 1] != sets.parents[run]) sets.unite_sets(sets.parents[run - 1], sets.parents[run]);
      }
    }
  }
}

void unite_with_row_above(const LabelMap& objects, UnionFind sets, int y) {
  for (uint32_t run = get_first_run(objects, y); run < get_first_run(objects, y + 1); ++run) {
    const RunIndex::Span above =
        make_run_index(objects).find_adjacent_runs_above(objects.runs.get_data()[run], objects.connectivity);
    for (uint32_t other = above.begin; other < above.end; ++other) sets.unite_sets(run, other);
  }
}

}  // namespace

void label_runs(LabelMap& objects) {
  const auto run_count = uint32_t(objects.runs.get_size());
  objects.object_indices = Array<uint32_t>(objects.mask.get_backend(), run_count);
  uint32_t* const object_indices = objects.object_indices.get_data();
  const UnionFind sets{object_indices};

  const size_t row_count = objects.mask.get_size().height;
  const size_t strip_count = std::min(get_chunk_count(run_count, 2048), row_count);
  const auto get_strip_top = [&](size_t strip) { return int(row_count * strip / strip_count); };
  run_chunks(strip_count, [&](size_t strip) {
    run_vectorised_loop([&] { unite_strip_runs(objects, sets, get_strip_top(strip), get_strip_top(strip + 1)); });
  });
  parallel_for_chunks(strip_count, 8, [&](size_t first, size_t end) {
    for (size_t strip = first; strip < end; ++strip) unite_with_row_above(objects, sets, get_strip_top(strip));
  });

  // A parent precedes its children, so its entry already holds the object index when they read it.
  uint32_t count = 0;
  for (uint32_t run = 0; run < run_count; ++run) {
    const uint32_t parent = object_indices[run];
    object_indices[run] = count;
    object_indices[run] = object_indices[parent];
    count += parent == run;
  }
  objects.count = count;
}

void write_labels(const LabelMap& objects, ImageView<uint32_t> labels) {
  // Full vector stores may extend past the end of a run; later stores overwrite the excess.
  constexpr int lanes = 16;
  const Run* const runs = objects.runs.get_data();
  const uint32_t* const object_indices = objects.object_indices.get_data();
  parallel_for_strips(labels.size, 1, [&](int top, int bottom) {
    for (int y = top; y < bottom; ++y) {
      uint32_t* const row = labels.get_row(y);
      const int last_vector = labels.size.get_pitch() - lanes;
      const auto fill_span = [&](int begin, int end, uint32_t label) {
        for (; begin < end && begin <= last_vector; begin += lanes) std::fill_n(row + begin, lanes, label);
        for (; begin < end; ++begin) row[begin] = label;
      };
      int filled_end = 0;
      for (uint32_t run = get_first_run(objects, y), end = get_first_run(objects, y + 1); run < end; ++run) {
        fill_span(filled_end, runs[run].begin, 0);
        filled_end = runs[run].end;
        fill_span(runs[run].begin, filled_end, object_indices[run] + 1);
      }
      fill_span(filled_end, labels.size.width, 0);
    }
  });
}

}  // namespace limen::cpu
