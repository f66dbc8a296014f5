#include "app/io/stream/bands.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <memory>

#include "gpu/core/portable.hpp"

namespace limen {
namespace {

std::unique_ptr<uint8_t[]> make_buffer(size_t byte_count) {
  return std::make_unique_for_overwrite<uint8_t[]>(byte_count + Band::padding_bytes);
}

}  // namespace

int compute_band_height(size_t stride) { return int(std::max<size_t>((256 << 10) / stride, 1)); }

void visit_bands(const Band& rows, const BandFunction& consume_band) {
  const int height = compute_band_height(rows.stride);
  for (int y = 0; y < rows.row_count; y += height) {
    consume_band({rows.get_row(y), rows.stride, rows.y + y, std::min(height, rows.row_count - y)});
  }
}

void run_band_pipeline(int row_count, size_t stride, const BandFunction& fill_band, const BandFunction& consume_band) {
  const int height = std::min(row_count, compute_band_height(stride));
  const int slot_count = std::min(divide_rounding_up(row_count, height), 4);
  // Each slot has its own padding, because the next slot is written while this one is read.
  const size_t slot_bytes = stride * height + Band::padding_bytes;
  const auto buffer = make_buffer(slot_count * slot_bytes);
  const auto produce_band = [&](int index) {
    const int y = index * height;
    const Band band{buffer.get() + index % slot_count * slot_bytes, stride, y, std::min(height, row_count - y)};
    fill_band(band);
    return band;
  };
  if (slot_count == 1) return consume_band(produce_band(0));

  int next_index = 0;
  const auto produce_next_band = [&](tbb::flow_control& flow) {
    if (next_index * height < row_count) return produce_band(next_index++);
    flow.stop();
    return Band{};
  };
  tbb::parallel_pipeline(slot_count,
                         tbb::make_filter<void, Band>(tbb::filter_mode::serial_in_order, produce_next_band) &
                             tbb::make_filter<Band, void>(tbb::filter_mode::serial_in_order, consume_band));
}

void read_rows(const InputFile& file, uint64_t offset, int row_count, size_t stride, const BandFunction& consume_band) {
  const int height = std::min(row_count, compute_band_height(stride));
  const auto read_range = [&](const tbb::blocked_range<int>& range) {
    const auto buffer = make_buffer(stride * height);
    for (int y = range.begin(); y < range.end(); y += height) {
      const Band band{buffer.get(), stride, y, std::min(height, range.end() - y)};
      file.read_bytes(offset + y * stride, band.get_bytes());
      consume_band(band);
    }
  };
  const tbb::blocked_range<int> row_range(0, row_count, 2 * height);
  row_range.is_divisible() ? tbb::parallel_for(row_range, read_range) : read_range(row_range);
}

}  // namespace limen
