#pragma once

#include "gpu/kernels/numeric/atomics.hpp"
#include "gpu/kernels/pixel/equalisation.hpp"

namespace limen::cpu {

template <class T>
void count_band_bins(TileGrid grid, TileGrid::Band band, ImageView<const T> image, ConstBitMaskView valid,
                     uint32_t* counts) {
  // Several counters per bin: adjacent pixels often share a bin, and a single counter would serialise their increments.
  constexpr int copy_count = 8;
  constexpr int segment_width = 512;
  uint32_t local_counts[copy_count][TileGrid::bin_count] = {};
  uint8_t bins[segment_width];
  for (int y = band.top; y < band.bottom; ++y) {
    for (int left = band.left; left < band.right; left += segment_width) {
      const int count = min_value(segment_width, band.right - left);
      const T* pixels = &image(left, y);
      for (int i = 0; i < count; ++i) bins[i] = uint8_t(grid.get_bin_index(pixels[i]));
      int i = 0;
      for (; !valid && i + copy_count <= count; i += copy_count) {
        for (int copy = 0; copy < copy_count; ++copy) ++local_counts[copy][bins[i + copy]];
      }
      for (; i < count; ++i) local_counts[i % copy_count][bins[i]] += valid.is_valid_pixel(left + i, y);
    }
  }
  for (int bin = 0; bin < TileGrid::bin_count; ++bin) {
    for (int copy = 1; copy < copy_count; ++copy) local_counts[0][bin] += local_counts[copy][bin];
  }
  for (int bin = 0; bin < TileGrid::bin_count; ++bin)
    AtomicMerge::merge_sum(counts[band.tile * TileGrid::bin_count + bin], local_counts[0][bin]);
}

}  // namespace limen::cpu
