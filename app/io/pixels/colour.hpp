#pragma once

#include "app/io/pixels/encoding.hpp"

namespace limen {

/// Converts planes of stored samples to channels and a validity mask. Modifies the pixels of `planes` in place.
MultiChannelImage interpret_samples(std::vector<AnyImage> planes, const Encoding& encoding);

}  // namespace limen
