#pragma once

#include "app/io/stream/byte_stream.hpp"

// Each stream reads from `source`, which must outlive it.
namespace limen {

/// Decodes zlib-wrapped Deflate. The checksum is verified at the end of the stream, so call peek_bytes() after the last
/// read.
std::unique_ptr<ByteStream> make_inflate_stream(ByteStream& source);
/// Decodes TIFF LZW, in the standard MSB-first or the legacy LSB-first bit order.
std::unique_ptr<ByteStream> make_tiff_lzw_stream(ByteStream& source);
/// GIF's LZW, whose alphabet has `symbol_bits` bits, 1 to 8.
std::unique_ptr<ByteStream> make_gif_lzw_stream(ByteStream& source, int symbol_bits);

/// Decompresses a zlib stream with libdeflate, which is faster than make_inflate_stream() but needs both buffers in
/// memory. Returns false unless `input` is valid, matches its checksum and decodes to exactly `output.size()` bytes.
bool try_inflate_buffer(Bytes input, std::span<uint8_t> output);

}  // namespace limen
