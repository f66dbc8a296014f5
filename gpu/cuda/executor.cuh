#pragma once

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "gpu/core/label_map.hpp"
#include "gpu/cuda/count_tiles.cuh"
#include "gpu/cuda/driver.hpp"
#include "gpu/cuda/flood_costs.hpp"
#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/packs.cuh"
#include "gpu/cuda/set_pixels.cuh"
#include "gpu/kernels/numeric/atomics.hpp"
#include "gpu/kernels/pixel/edges.hpp"

namespace limen::cuda {

template <class Functor>
__global__ void visit_indices_kernel(uint32_t count, Functor functor) {
  if (get_thread_index() < count) functor(get_thread_index());
}

template <class Functor>
__global__ void visit_points_kernel(Size grid, Functor functor) {
  const uint32_t y = get_thread_index() / grid.width;
  if (y < grid.height) functor(int(get_thread_index() - y * grid.width), int(y));
}

template <class Accumulator>
__global__ void clear_accumulators_kernel(uint32_t count, Accumulator* totals) {
  if (get_thread_index() < count) totals[get_thread_index()] = Accumulator{};
}

template <class Accumulator>
struct MergeAccumulators {
  __device__ Accumulator operator()(Accumulator a, const Accumulator& b) const {
    a.merge_accumulator(b, SerialMerge{});
    return a;
  }
};

/// Each thread processes `runs_per_thread` runs. To avoid atomic contention on a large object, a warp first reduces the
/// runs of its lowest-indexed object locally, if there are many.
template <class Accumulator, class Functor>
__global__ void accumulate_runs_kernel(uint32_t run_count, uint32_t runs_per_thread, const uint32_t* object_indices,
                                       Functor compute_run_sums, Accumulator* totals) {
  using Reduce = cub::WarpReduce<Accumulator>;
  __shared__ typename Reduce::TempStorage storage[block_threads / warp_size];
  const uint32_t lane = threadIdx.x % warp_size;
  const uint32_t first = (get_thread_index() - lane) * runs_per_thread + lane;
  const uint32_t end = min_value(first + runs_per_thread * warp_size, run_count);

  const uint32_t first_object = first < end ? object_indices[first] : ~0U;
  uint32_t min_object = first_object;
  for (int mask = 1; mask < warp_size; mask *= 2)
    min_object = min_value(min_object, __shfl_xor_sync(full_warp_mask, min_object, mask));
  const bool merges_in_warp =
      __popc(__ballot_sync(full_warp_mask, first < end && first_object == min_object)) * runs_per_thread >= 4;
  Accumulator min_object_sums;
  for (uint32_t run = first; run < end; run += warp_size) {
    const Accumulator part = compute_run_sums(run);
    if (merges_in_warp && object_indices[run] == min_object) {
      min_object_sums.merge_accumulator(part, SerialMerge{});
    } else {
      totals[object_indices[run]].merge_accumulator(part, AtomicMerge{});
    }
  }
  if (!merges_in_warp) return;
  min_object_sums = Reduce(storage[threadIdx.x / warp_size]).Reduce(min_object_sums, MergeAccumulators<Accumulator>{});
  if (lane == 0) totals[min_object].merge_accumulator(min_object_sums, AtomicMerge{});
}

template <int Lanes, class Out, class Op, class... In>
__device__ Pack<Out, Lanes> map_pack(Op op, Pack<In, Lanes>... in) {
  Pack<Out, Lanes> out;
#pragma unroll
  for (int lane = 0; lane < Lanes; ++lane) out[lane] = op(in[lane]...);
  return out;
}

/// Handles one, two or three inputs, of pixels or mask words.
template <int Lanes, class Out, class Op, class... In>
__global__ void map_elements_kernel(Out* out, uint32_t pack_count, Op op, const In*... in) {
  if (get_thread_index() >= pack_count) return;
  const size_t first = size_t(get_thread_index()) * Lanes;
  map_pack<Lanes, Out>(op, Pack<In, Lanes>::load_aligned_values(in + first)...).store_aligned_values(out + first);
}

/// A thread processes this many rows of one column, which share most of their neighbours.
inline constexpr int neighbour_rows = 4;

template <class Out, class Op, class... In>
__global__ void map_neighbours_kernel(ImageView<Out> out, ConstBitMaskView valid, Op op, ImageView<const In>... in) {
  const Size size = out.size;
  const int x = int(get_thread_index() % size.get_pitch());
  const int top = int(get_thread_index() / size.get_pitch()) * neighbour_rows;
  if (x >= size.width) return;
  if (!valid && x > 0 && x + 1 < size.width && top > 0 && top + neighbour_rows < size.height) {
    Out results[neighbour_rows];
#pragma unroll
    for (int i = 0; i < neighbour_rows; ++i)
      results[i] = op(InteriorNeighbours<In>{&in(x, top + i), size.get_pitch()}...);
#pragma unroll
    for (int i = 0; i < neighbour_rows; ++i) out(x, top + i) = results[i];
    return;
  }
#pragma unroll 1
  for (int y = top; y < min_value(top + neighbour_rows, size.height); ++y) {
    out(x, y) = op(MirroredNeighbours<In>{in, valid, x, y}...);
  }
}

/// Each thread evaluates one pixel per bit of `Part`, and writes one `Part` of the mask.
template <class Part, class Predicate, class... In>
__global__ void select_pixels_kernel(BitMaskView mask, uint32_t pack_count, Predicate predicate, const In*... in) {
  constexpr int lanes = 8 * sizeof(Part);
  constexpr int parts_per_word = word_bits / lanes;
  const uint32_t pack = get_thread_index();
  if (pack >= pack_count) return;
  const auto selected =
      map_pack<lanes, uint32_t>(predicate, Pack<In, lanes>::load_aligned_values(in + size_t(pack) * lanes)...);
  uint32_t bits = 0;
#pragma unroll
  for (int lane = 0; lane < lanes; ++lane) bits |= selected[lane] << lane;
  if (mask.size.width % word_bits != 0) {
    bits &= uint32_t(mask.size.get_in_bounds_bits(int(pack / parts_per_word % mask.size.get_words_per_row())) >>
                     (pack % parts_per_word * lanes));
  }
  reinterpret_cast<Part*>(mask.data)[pack] = Part(bits);
}

template <class Accumulator>
__device__ void store_block_result(const Accumulator& partial, Accumulator* results) {
  using Reduce = cub::BlockReduce<Accumulator, block_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const Accumulator merged = Reduce(storage).Reduce(partial, MergeAccumulators<Accumulator>{});
  if (threadIdx.x == 0) results[blockIdx.x] = merged;
}

template <class Accumulator, class T>
__global__ void reduce_elements_kernel(const T* elements, size_t count, Accumulator* results) {
  Accumulator partial;
#pragma unroll 4
  for (size_t i = get_thread_index(); i < count; i += gridDim.x * block_threads) partial.add_value(elements[i]);
  store_block_result(partial, results);
}

template <class Accumulator, class T>
__global__ void reduce_pixels_kernel(PackedImage<T> image, Accumulator* results) {
  Accumulator partial;
  image.visit_thread_pixels([&](T pixel) { partial.add_value(pixel); });
  store_block_result(partial, results);
}

/// In scan.cu.
uint32_t compute_exclusive_scan(Array<uint32_t>& array);
/// In object_ops.cu.
void compress_links(const BitMask& mask, uint32_t* links);
void label_runs(LabelMap& objects);
void write_labels(const LabelMap& objects, ImageView<uint32_t> labels);

/// The parallel loops that gpu/algorithms is parameterised on; cpu/executor.hpp documents the members.
struct Executor {
  static constexpr int pack_width = 16;
  /// A warp then covers 32 x 4 pixels, whose sources lie in few cache lines at any angle.
  static constexpr Size resample_tile{4, 4};

  template <class Functor>
  static void run_functor(size_t count, const Functor& functor) {
    launch_kernel(visit_indices_kernel<Functor>, LaunchConfig::make_for_items(count), uint32_t(count), functor);
  }

  template <class Functor>
  static void run_functor(Size grid, const Functor& functor) {
    launch_kernel(visit_points_kernel<Functor>, LaunchConfig::make_for_items(grid.get_area()), grid, functor);
  }

  template <class Functor>
  static void collect_items(ConstBitMaskView mask, const Functor& functor,
                            AppendBuffer<typename Functor::Item> buffer) {
    launch_kernel(collect_items_kernel<Functor>, ThreadPixels::make_launch_config(mask), mask, functor, buffer);
  }

  template <class Accumulator, class Functor>
  static Array<Accumulator> accumulate_runs(const LabelMap& objects, const Functor& compute_run_sums) {
    Array<Accumulator> totals(get_system_driver().get_backend(), objects.count);
    const auto run_count = uint32_t(objects.runs.get_size());
    launch_kernel(clear_accumulators_kernel<Accumulator>, LaunchConfig::make_for_items(objects.count), objects.count,
                  totals.get_data());
    const uint32_t runs_per_thread = std::clamp(run_count >> 19, 1U, 32U);
    launch_kernel(accumulate_runs_kernel<Accumulator, Functor>,
                  LaunchConfig::make_for_items(divide_rounding_up(run_count, runs_per_thread * warp_size) * warp_size),
                  run_count, runs_per_thread, objects.object_indices.get_data(), compute_run_sums, totals.get_data());
    return totals;
  }

  template <class Out, class Op, class... In>
  static void map_elements(Out* out, size_t count, const Op& op, const In*... in) {
    // An image's padded size is a multiple of the pack width; a mask may have an odd number of words.
    constexpr size_t max_element_size = std::max({sizeof(Out), sizeof(In)...});
    constexpr int lanes = max_element_size == 8 ? 1 : 16 / max_element_size;
    launch_kernel(map_elements_kernel<lanes, Out, Op, In...>, LaunchConfig::make_for_items(count / lanes), out,
                  uint32_t(count / lanes), op, in...);
  }

  template <class Predicate, class... In>
  static void select_pixels(BitMaskView mask, const Predicate& predicate, const In*... in) {
    // Each thread must read at least 32 bytes, or its scheduling overhead exceeds its work.
    using Part = std::conditional_t<(sizeof(In) + ...) == 1, uint32_t, uint16_t>;
    const auto pack_count = uint32_t(mask.size.get_word_count() * sizeof(uint64_t) / sizeof(Part));
    launch_kernel(select_pixels_kernel<Part, Predicate, In...>, LaunchConfig::make_for_items(pack_count), mask,
                  pack_count, predicate, in...);
  }

  template <class Out, class Op, class... In>
  static void map_neighbours(ImageView<Out> out, ConstBitMaskView valid, const Op& op, ImageView<const In>... in) {
    const size_t thread_count = size_t(out.size.get_pitch()) * divide_rounding_up(out.size.height, neighbour_rows);
    launch_kernel(map_neighbours_kernel<Out, Op, In...>, LaunchConfig::make_for_items(thread_count), out, valid, op,
                  in...);
  }

  template <class Accumulator, class T>
  static Accumulator reduce_values(const T* elements, size_t count) {
    return launch_reduction<Accumulator>(reduce_elements_kernel<Accumulator, T>, count, elements, count);
  }

  template <class Accumulator, class T>
  static Accumulator reduce_values(ImageView<const T> image, ConstBitMaskView valid) {
    const PackedImage<T> packed{image, valid};
    return launch_reduction<Accumulator>(reduce_pixels_kernel<Accumulator, T>, packed.get_pack_count(), packed);
  }

  template <class T>
  static void count_tile_bins(TileGrid grid, ImageView<const T> image, ConstBitMaskView valid, uint32_t* counts) {
    launch_kernel(count_tiles_kernel<T>, {unsigned(grid.get_band_count()), TileGrid::bin_count}, grid, image, valid,
                  counts);
  }

  static uint32_t compute_exclusive_scan(Array<uint32_t>& array) { return cuda::compute_exclusive_scan(array); }
  static constexpr auto compress_links = cuda::compress_links;
  static constexpr auto label_runs = cuda::label_runs;
  static constexpr auto write_labels = cuda::write_labels;
  static constexpr auto relax_flood_costs = cuda::relax_flood_costs;

 private:
  /// Each of a few resident blocks writes one partial result, and the host merges them.
  template <class Accumulator>
  static Accumulator launch_reduction(auto kernel, size_t item_count, auto... arguments) {
    const auto block_count = unsigned(std::min<size_t>(divide_rounding_up(item_count, 4 * block_threads),
                                                       4 * get_device_limits().multiprocessor_count));
    Array<Accumulator> results(get_system_driver().get_backend(), block_count);
    launch_kernel(kernel, {block_count, block_threads}, arguments..., results.get_data());
    Accumulator total;
    for (const Accumulator& result : results.copy_to_vector()) total.merge_accumulator(result, SerialMerge{});
    return total;
  }
};

}  // namespace limen::cuda
