#pragma once

#include <functional>

#include "app/io/stream/input_file.hpp"

namespace limen {

/// Consecutive rows of stored bytes, sized to fit in the CPU cache.
struct Band {
  /// The number of readable bytes after the last row. Their values are unspecified.
  static constexpr size_t padding_bytes = 16;

  uint8_t* data;
  size_t stride;
  /// The index of the first row.
  int y;
  int row_count;

  uint8_t* get_row(int index) const { return data + index * stride; }
  std::span<uint8_t> get_bytes() const { return {data, row_count * stride}; }
};

using BandFunction = std::function<void(const Band&)>;

/// Returns the number of rows per band for rows of `stride` bytes.
int compute_band_height(size_t stride);

/// Splits the in-memory `rows` into bands and calls `consume_band` on each.
void visit_bands(const Band& rows, const BandFunction& consume_band);

/// For data that must be decoded sequentially. Calls `fill_band` and then `consume_band` on each band. Each callback
/// receives the bands in order, and the two run concurrently.
void run_band_pipeline(int row_count, size_t stride, const BandFunction& fill_band, const BandFunction& consume_band);

/// Reads uncompressed rows from `file` and calls `consume_band` on the bands in parallel.
void read_rows(const InputFile& file, uint64_t offset, int row_count, size_t stride, const BandFunction& consume_band);

}  // namespace limen
