#pragma once

#include <functional>
#include <vector>

#include "app/io/stream/bands.hpp"

namespace limen {

/// A band of rows, compressed.
struct CompressedBand {
  std::vector<uint8_t> bytes;
  /// The size and Adler-32 checksum of the uncompressed input.
  size_t uncompressed_size = 0;
  uint32_t checksum = 0;
};

enum class Framing {
  /// Each band is a zlib stream.
  separate,
  /// The concatenated bands form one raw Deflate stream.
  joined,
};

/// Calls `fill_band` for each band of compute_band_height(stride) rows and compresses the bands in parallel.
/// `write_band` receives them in order.
void deflate_rows(int row_count, size_t stride, Framing framing, const BandFunction& fill_band,
                  const std::function<void(const CompressedBand&)>& write_band);

}  // namespace limen
