#pragma once

namespace limen {

/// Of two channels, each with a mask, over one set of pixels. A coefficient is NaN where it is undefined.
struct Colocalisation {
  /// For each channel: the fraction of the pixels that are in the other channel's mask.
  double overlaps[2];
  /// For each channel: the fraction of its sum that is in the other channel's mask. Undefined if a value is negative.
  double manders[2];
  double pearson;
};

}  // namespace limen
