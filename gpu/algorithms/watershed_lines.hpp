#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"
#include "gpu/kernels/numeric/append_buffer.hpp"
#include "gpu/kernels/object/watershed.hpp"

namespace limen {

/// The items that `functor` produces at the set pixels of `mask`. Only the first `count` elements are valid.
template <class Executor, class Functor>
Array<typename Functor::Item> collect_items(const BitMask& mask, const Functor& functor, uint64_t& count) {
  // The initial capacity is an estimate that rarely overflows; a retry uses the exact count.
  for (count = mask.get_size().get_area() / 16;;) {
    Array<typename Functor::Item> items(mask.get_backend(), count);
    auto item_counter = Array<uint64_t>::make_zeros(mask.get_backend(), 1);
    Executor::collect_items(mask.get_view(), functor, {items.get_data(), items.get_size(), item_counter.get_data()});
    count = item_counter.fetch_element(0);
    if (count <= items.get_size()) return items;
  }
}

/// The pixels to remove so that the basins of `heights` no longer touch.
template <class Executor>
BitMask find_watershed_lines(const BitMask& mask, const Image<float>& heights, float depth) {
  Backend& backend = mask.get_backend();
  const HeightMap height_map{heights.get_view()};
  Array<uint32_t> peak_indices(backend, mask.get_size().get_padded_pixel_count());
  uint64_t basin_count = 0;
  const Array<uint32_t> peak_pixels =
      collect_items<Executor>(mask, SteepestAscent{height_map, peak_indices.get_data()}, basin_count);
  Executor::compress_links(mask, peak_indices.get_data());
  uint64_t saddle_count = 0;
  Array<Saddle> saddles = collect_items<Executor>(mask, FindSaddles{height_map, peak_indices.get_data()}, saddle_count);

  Array<uint32_t> parents(backend, basin_count);
  Array<uint32_t> peak_heights(backend, basin_count);
  Array<uint64_t> best_saddle_ranks(backend, basin_count);
  const Basins basins{{parents.get_data()}, peak_heights.get_data(), best_saddle_ranks.get_data()};
  Executor::run_functor(basin_count,
                        InitialiseBasin{height_map, peak_pixels.get_data(), peak_indices.get_data(), basins});
  Executor::run_functor(saddle_count, ResolveSaddleBasins{saddles.get_data(), peak_indices.get_data()});
  for (bool is_merging = true; is_merging;) {
    auto merged_any = Array<uint32_t>::make_zeros(backend, 1);
    Executor::run_functor(basin_count, PropagatePeakHeight{basins});
    Executor::run_functor(saddle_count, UpdateBestSaddle{saddles.get_data(), basins});
    Executor::run_functor(saddle_count, MergeShallowBasins{saddles.get_data(), basins, depth, merged_any.get_data()});
    is_merging = merged_any.fetch_element(0) != 0;
  }
  BitMask lines = BitMask::make_zeros(backend, mask.get_size());
  Executor::run_functor(saddle_count, MarkWatershedLine{saddles.get_data(), lines.get_view().data});
  return lines;
}

}  // namespace limen
