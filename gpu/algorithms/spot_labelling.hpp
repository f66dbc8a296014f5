#pragma once

#include "gpu/algorithms/relabelling.hpp"
#include "gpu/algorithms/watershed_lines.hpp"
#include "gpu/kernels/object/spots.hpp"
#include "gpu/ops/operand_checks.hpp"

namespace limen {

/// See ObjectOps::label_spots().
template <class Executor>
LabelMap label_spot_basins(const AnyImage& image, const BitMask& valid, const Image<float>& blurred,
                           const Image<float>& response, const SpotCriteria& criteria) {
  check_valid_mask(image, valid);
  Backend& backend = image.get_backend();
  const Size size = image.get_size();
  // Every higher neighbour of a candidate must be a candidate too, or the ascent would leave the mask.
  const Image<float> heights =
      valid ? std::get<Image<float>>(backend.get_pixel_ops().replace_outside_mask(response, valid, 0)) : response;
  const BitMask candidates = heights > double(criteria.edge_fraction * criteria.min_response);

  Array<uint32_t> peak_indices(backend, size.get_padded_pixel_count());
  uint64_t peak_count = 0;
  const Array<uint32_t> peak_pixels =
      collect_items<Executor>(candidates, SteepestAscent{{heights.get_view()}, peak_indices.get_data()}, peak_count);
  Executor::compress_links(candidates, peak_indices.get_data());

  BitMask accepted = BitMask::make_zeros(backend, size);
  std::visit(
      [&]<class T>(const Image<T>& typed) {
        Executor::run_functor(
            peak_count, AcceptSpotPeak<T>{peak_pixels.get_data(), typed.get_view(), valid.get_view(),
                                          blurred.get_view(), response.get_view(), criteria, accepted.get_view().data});
      },
      image);

  BitMask mask(backend, size);
  BitMask run_breaks(backend, size);
  Executor::run_functor(
      size.get_word_count(),
      FindSpotRuns{candidates.get_view(), heights.get_view().data, peak_indices.get_data(), accepted.get_view().data,
                   criteria.edge_fraction, mask.get_view().data, run_breaks.get_view().data});
  const PixelValueKeys<uint32_t> keys{{{peak_indices.get_data(), size}}, 1};
  return group_runs_by_key<Executor>(mask, run_breaks, keys, peak_count).map;
}

}  // namespace limen
