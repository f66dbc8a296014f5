#pragma once

#include "gpu/algorithms/relabelling.hpp"
#include "gpu/kernels/object/run_overlay.hpp"

namespace limen {

template <class Executor>
BitMask draw_runs(Size size, const Array<Run>& runs, bool draws_ends) {
  BitMask mask = BitMask::make_zeros(runs.get_backend(), size);
  Executor::run_functor(runs.get_size(), DrawRun{runs.get_data(), draws_ends, mask.get_view()});
  return mask;
}

/// See ObjectOps::overlay_runs().
template <class Executor>
KeyedLabelMap overlay_keyed_runs(const LabelMap& map, const BitMask& kept, const Array<Run>& runs,
                                 const Array<uint32_t>& run_keys) {
  const Size size = map.mask.get_size();
  const BitMask run_mask = draw_runs<Executor>(size, runs, false);
  const BitMask run_ends = draw_runs<Executor>(size, runs, true);
  const OverlayKeys keys{make_object_keys(map), run_mask.get_view(), runs.get_data(), run_keys.get_data(),
                         uint32_t(runs.get_size())};
  return group_runs_by_key<Executor>((map.mask & kept) | run_mask,
                                     map.run_breaks ? (map.run_breaks - run_mask) | run_ends : run_ends, keys,
                                     size_t{map.count} + runs.get_size());
}

}  // namespace limen
