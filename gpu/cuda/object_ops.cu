#include "gpu/algorithms/object_ops_impl.hpp"
#include "gpu/cuda/distances.hpp"
#include "gpu/cuda/executor.cuh"
#include "gpu/cuda/primitives.hpp"
#include "gpu/cuda/run_functors.cuh"

namespace limen::cuda {
namespace {

/// A path may lead through pixels whose threads have not run yet, and so be long. A thread stops after `max_jumps`, and
/// continues on the shortened path in the next launch. Any ancestor is a valid link, so stale cached values are safe.
__global__ void compress_links_kernel(ConstBitMaskView mask, uint32_t* links, uint32_t* unfinished) {
  constexpr int max_jumps = 48;
  const uint32_t set_bits = ThreadPixels::load_mask_bits(mask);
  uint32_t ancestors[ThreadPixels::pixels_per_thread];
  uint32_t active_bits = set_bits;
#pragma unroll
  for (int i = 0; i < ThreadPixels::pixels_per_thread; ++i) ancestors[i] = ThreadPixels::get_pixel_index(i);
  // Interleave the thread's pixels, so that the loads overlap.
  for (int jump = 0; jump < max_jumps && active_bits != 0; ++jump) {
    uint32_t next[ThreadPixels::pixels_per_thread];
#pragma unroll
    for (int i = 0; i < ThreadPixels::pixels_per_thread; ++i)
      next[i] = (active_bits >> i) & 1 ? load_cached_value(links[ancestors[i]]) : ancestors[i];
#pragma unroll
    for (int i = 0; i < ThreadPixels::pixels_per_thread; ++i) {
      if (next[i] == ancestors[i]) active_bits &= ~(1U << i);
      ancestors[i] = next[i];
    }
  }
#pragma unroll
  for (int i = 0; i < ThreadPixels::pixels_per_thread; ++i) {
    if ((set_bits >> i) & 1) store_atomic(links[ThreadPixels::get_pixel_index(i)], ancestors[i]);
  }
  if (active_bits != 0 && load_cached_value(*unfinished) == 0) *unfinished = 1;
}

}  // namespace

void compress_links(const BitMask& mask, uint32_t* links) {
  for (bool is_unfinished = true; is_unfinished;) {
    auto unfinished = Array<uint32_t>::make_zeros(mask.get_backend(), 1);
    launch_kernel(compress_links_kernel, ThreadPixels::make_launch_config(mask.get_view()), mask.get_view(), links,
                  unfinished.get_data());
    is_unfinished = unfinished.fetch_element(0) != 0;
  }
}

void label_runs(LabelMap& objects) {
  Backend& backend = objects.mask.get_backend();
  const size_t run_count = objects.runs.get_size();
  Array<uint32_t> parents(backend, run_count);
  const UnionFind sets{parents.get_data()};
  {
    Array<RunIndex::Span> adjacent_spans(backend, run_count);
    Executor::run_functor(run_count, LinkRuns{make_run_index(objects), objects.runs.get_data(), objects.connectivity,
                                              parents.get_data(), adjacent_spans.get_data()});
    Executor::run_functor(run_count, UniteRuns{adjacent_spans.get_data(), sets});
  }
  number_run_sets<Executor>(objects, parents);
}

void write_labels(const LabelMap& objects, ImageView<uint32_t> labels) {
  const Size groups{divide_rounding_up(labels.size.width, WriteLabels::group_width), labels.size.height};
  Executor::run_functor(groups, WriteLabels{make_run_index(objects), objects.object_indices.get_data(), labels});
}

std::unique_ptr<ObjectOps> make_object_ops() {
  return std::make_unique<ObjectOpsImpl<Executor, compute_column_distances>>();
}

}  // namespace limen::cuda
