#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"
#include "gpu/kernels/resample/warping.hpp"

namespace limen {

template <class Executor, class Traversal>
void run_traversal(const Traversal& traversal) {
  Executor::run_functor(traversal.get_grid(), traversal);
}

template <class Executor, class T>
Image<T> warp_pixels(const Image<T>& source, const BitMask& valid, const Warp& warp) {
  Image<T> result(source.get_backend(), warp.size);
  const SourceGrid grid = SourceGrid::make_grid(warp);
  if (!warp.is_permutation) {
    using Functor = ResamplePixels<T, Executor::resample_tile.width>;
    const Functor functor{source.get_view(), valid.get_view(), grid, warp.interpolates, result.get_view()};
    run_traversal<Executor>(BandTraversal<Functor, Executor::resample_tile.height>{functor, warp.size});
    return result;
  }
  const auto get_offset = [&](int x, int y) {
    return int64_t{grid.row.find_nearest(x, y)} * source.get_size().get_pitch() + grid.column.find_nearest(x, y);
  };
  using Functor = PermutePixels<T, Executor::pack_width>;
  const Functor functor{source.get_view().data + get_offset(0, 0), get_offset(1, 0) - get_offset(0, 0),
                        get_offset(0, 1) - get_offset(0, 0), result.get_view()};
  std::abs(functor.x_stride) == 1 ? run_traversal<Executor>(RowTraversal<Functor>{functor, warp.size})
                                  : run_traversal<Executor>(BandTraversal<Functor>{functor, warp.size});
  return result;
}

template <class Executor>
BitMask warp_bits(Backend& backend, const BitMask& source, const Warp& warp) {
  BitMask result(backend, warp.size);
  const WarpMaskWord functor{source.get_view(), SourceGrid::make_grid(warp), result.get_view()};
  run_traversal<Executor>(RowTraversal<WarpMaskWord>{functor, warp.size});
  return result;
}

}  // namespace limen
