#pragma once

#include <span>

#include "app/io/pixels/encoding.hpp"

// Floats represent integers exactly only up to 2^24, so larger values are stored relative to
// MultiChannelImage::value_offset.
namespace limen {

/// Replaces the raw bits in `low_words` (one plane per sample) with value - offset, and returns the offset. No-data
/// becomes NaN. `high_words` is empty for samples of up to 32 bits.
double convert_wide_integers(std::span<AnyImage> low_words, std::span<const AnyImage> high_words,
                             const Encoding& encoding);

/// Rebases `images`, which become the channels of one plane, to a common value offset.
void unify_value_offsets(std::span<MultiChannelImage> images);

}  // namespace limen
