#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <array>

#include "app/io/stream/decompress.hpp"

namespace limen {
namespace {

// ISA-L is 2.5 times as fast as libtiff's streaming decoder, zlib (bench_codecs, gray16-deflate-whole.tif).
class Inflater final : public ByteStream {
 public:
  explicit Inflater(ByteStream& source) : source_(source) {
    isal_inflate_init(&state_);
    // The header is read here because ISA-L 2.30 fails on one that is split between chunks, as PNG allows.
    const uint32_t header = source.read_uint(2, std::endian::big);
    if (header % 31 != 0 || (header & 0x0F20) != 0x0800) throw_corrupt_file("its compressed data has a bad header");
    state_.crc_flag = ISAL_ZLIB_NO_HDR_VER;
  }

 private:
  Bytes read_next_chunk() override {
    state_.next_out = buffer_.data();
    state_.avail_out = buffer_.size();
    while (state_.avail_out > 0 && state_.block_state != ISAL_BLOCK_FINISH) {
      if (state_.avail_in == 0) {
        const Bytes input = source_.consume_bytes();
        state_.next_in = const_cast<uint8_t*>(input.data());
        state_.avail_in = input.size();
      }
      const bool is_input_exhausted = state_.avail_in == 0;
      const int status = isal_inflate(&state_);
      if (status == ISAL_INCORRECT_CHECKSUM) throw_corrupt_file("its image data fails its checksum");
      if (status != ISAL_DECOMP_OK) throw_corrupt_file("its compressed data is invalid");
      if (is_input_exhausted) break;
    }
    return {buffer_.data(), state_.next_out};
  }

  ByteStream& source_;
  inflate_state state_;
  std::array<uint8_t, 256 << 10> buffer_;
};

}  // namespace

std::unique_ptr<ByteStream> make_inflate_stream(ByteStream& source) { return std::make_unique<Inflater>(source); }

bool try_inflate_buffer(Bytes input, std::span<uint8_t> output) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return decompressor && libdeflate_zlib_decompress(decompressor.get(), input.data(), input.size(), output.data(),
                                                    output.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace limen
