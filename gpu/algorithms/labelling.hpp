#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/kernels/object/runs.hpp"

namespace limen {

/// Executor::run_functor() for a functor that has a RunIndex `index`.
template <class Executor, class Functor>
void for_each_word_part(Size grid, const Functor& functor) {
  dispatch_run_functor(functor, [&](const auto& specialised) { Executor::run_functor(grid, specialised); });
}

/// Sets `runs` and `run_offsets` from `mask` and `run_breaks`.
template <class Executor>
void extract_runs(LabelMap& map) {
  Backend& backend = map.mask.get_backend();
  const Size word_grid = map.mask.get_size().get_size_in_words();
  map.run_offsets = Array<uint32_t>(backend, word_grid.get_area());
  const RunIndex index = make_run_index(map);
  for_each_word_part<Executor>(word_grid, CountRuns{index, map.run_offsets.get_data()});
  map.runs = Array<Run>(backend, Executor::compute_exclusive_scan(map.run_offsets));
  if (backend.is_host() || map.runs.get_size() < 3 * word_grid.get_area()) {
    for_each_word_part<Executor>(word_grid, ExtractRuns<word_bits>{index, map.runs.get_data()});
  } else {
    // Fewer runs per thread coalesce the GPU's writes.
    const Size part_grid{word_grid.width * ExtractRuns<4>::parts_per_word, word_grid.height};
    for_each_word_part<Executor>(part_grid, ExtractRuns<4>{index, map.runs.get_data()});
  }
}

/// Sets `count` and `object_indices` from the union-find forest `parents` over the runs.
template <class Executor>
void number_run_sets(LabelMap& map, Array<uint32_t>& parents) {
  Array<uint32_t> root_offsets(parents.get_backend(), parents.get_size());
  Executor::run_functor(parents.get_size(), MarkRoots{parents.get_data(), root_offsets.get_data()});
  map.count = Executor::compute_exclusive_scan(root_offsets);
  map.object_indices = Array<uint32_t>(parents.get_backend(), parents.get_size());
  Executor::run_functor(parents.get_size(),
                        LabelRuns{{parents.get_data()}, root_offsets.get_data(), map.object_indices.get_data()});
}

template <class Executor>
LabelMap label_connected_components(const BitMask& mask, Connectivity connectivity) {
  LabelMap map{.mask = mask, .connectivity = connectivity};
  extract_runs<Executor>(map);
  Executor::label_runs(map);
  return map;
}

/// The mask of the objects whose flag is set.
template <class Executor>
BitMask make_flagged_object_mask(const LabelMap& objects, const Array<uint32_t>& flags) {
  BitMask mask(objects.mask.get_backend(), objects.mask.get_size());
  for_each_word_part<Executor>(mask.get_size().get_size_in_words(),
                               WriteFlaggedObjects{make_run_index(objects), objects.object_indices.get_data(),
                                                   flags.get_data(), mask.get_view()});
  return mask;
}

}  // namespace limen
