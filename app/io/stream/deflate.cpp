#include "app/io/stream/deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <memory>

namespace limen {
namespace {

/// One thread's buffers.
class Compressor {
 public:
  // Incompressible data is written as stored blocks, with a few bytes of overhead per 64 KB.
  explicit Compressor(size_t input_capacity)
      : capacity_(input_capacity + input_capacity / 1024 + 1024),
        input_(std::make_unique_for_overwrite<uint8_t[]>(input_capacity)),
        output_(std::make_unique_for_overwrite<uint8_t[]>(capacity_)),
        tables_(std::make_unique_for_overwrite<uint8_t[]>(ISAL_DEF_LVL1_DEFAULT)) {}

  uint8_t* get_input_buffer() { return input_.get(); }

  CompressedBand compress_input(size_t length, Framing framing, bool is_last) {
    isal_deflate_stateless_init(&stream_);
    stream_.next_in = input_.get();
    stream_.avail_in = length;
    stream_.next_out = output_.get();
    stream_.avail_out = capacity_;
    stream_.level = 1;
    stream_.level_buf = tables_.get();
    stream_.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    const bool is_joined = framing == Framing::joined;
    stream_.gzip_flag = is_joined ? IGZIP_DEFLATE : IGZIP_ZLIB;
    stream_.end_of_stream = !is_joined || is_last ? 1 : 0;
    stream_.flush = stream_.end_of_stream != 0 ? NO_FLUSH : FULL_FLUSH;
    if (isal_deflate_stateless(&stream_) != COMP_OK) throw Error("cannot be written: compression failed");
    return {{output_.get(), stream_.next_out}, length, is_joined ? isal_adler32(1, input_.get(), length) : 0};
  }

 private:
  size_t capacity_;
  std::unique_ptr<uint8_t[]> input_;
  std::unique_ptr<uint8_t[]> output_;
  std::unique_ptr<uint8_t[]> tables_;
  isal_zstream stream_;
};

}  // namespace

void deflate_rows(int row_count, size_t stride, Framing framing, const BandFunction& fill_band,
                  const std::function<void(const CompressedBand&)>& write_band) {
  const int height = std::min(row_count, compute_band_height(stride));
  tbb::enumerable_thread_specific<Compressor> compressors(stride * height);
  // This vector owns the results, because the TBB pipeline would leak them after an exception.
  std::vector<CompressedBand> results(2 * tbb::this_task_arena::max_concurrency());
  const auto compress_band = [&](int y) {
    Compressor& compressor = compressors.local();
    const Band band{compressor.get_input_buffer(), stride, y, std::min(height, row_count - y)};
    fill_band(band);
    CompressedBand& result = results[y / height % results.size()];
    result = compressor.compress_input(band.get_bytes().size(), framing, y + band.row_count == row_count);
    return &result;
  };
  if (height == row_count) return write_band(*compress_band(0));

  int next_row = -height;
  const auto produce_next_row = [&](tbb::flow_control& flow) {
    next_row += height;
    if (next_row >= row_count) flow.stop();
    return next_row;
  };
  const auto write_result = [&](const CompressedBand* result) { write_band(*result); };
  tbb::parallel_pipeline(results.size(),
                         tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, produce_next_row) &
                             tbb::make_filter<int, CompressedBand*>(tbb::filter_mode::parallel, compress_band) &
                             tbb::make_filter<CompressedBand*, void>(tbb::filter_mode::serial_in_order, write_result));
}

}  // namespace limen
