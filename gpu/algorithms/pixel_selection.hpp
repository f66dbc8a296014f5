#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"

namespace limen {

/// The pixels where `predicate` holds for the values of all the images, which have one size and back end.
template <class Executor, class Predicate, class First, class... Rest>
BitMask select_pixels(Predicate predicate, const Image<First>& first, const Image<Rest>&... rest) {
  BitMask mask(first.get_backend(), first.get_size());
  Executor::select_pixels(mask.get_view(), predicate, first.get_view().data, rest.get_view().data...);
  return mask;
}

}  // namespace limen
