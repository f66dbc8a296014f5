#pragma once

#include <bit>
#include <memory>

#include "app/io/stream/input_file.hpp"

namespace limen {

using Bytes = std::span<const uint8_t>;

/// A sequential, chunked byte source. Decompressors are streams that wrap other streams, so each buffers only one
/// chunk.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  /// Returns the buffered bytes without consuming them; empty at the end of the stream.
  Bytes peek_bytes() {
    if (chunk_.empty()) chunk_ = read_next_chunk();
    return chunk_;
  }

  /// Consumes up to `limit` bytes, which remain valid until the next call; empty at the end of the stream.
  Bytes consume_bytes(size_t limit = SIZE_MAX) {
    const Bytes available = peek_bytes();
    const Bytes consumed = available.first(std::min(limit, available.size()));
    chunk_ = chunk_.subspan(consumed.size());
    return consumed;
  }

  // The following functions throw at the end of the stream.

  Bytes consume_required_bytes(size_t limit) {
    if (peek_bytes().empty()) throw_end_of_stream();
    return consume_bytes(limit);
  }

  uint8_t read_byte() { return consume_required_bytes(1).front(); }
  void read_bytes(std::span<uint8_t> bytes);
  std::string read_text(size_t length);
  void skip_bytes(uint64_t byte_count);
  /// Reads an unsigned integer of `byte_count` bytes, at most 4.
  uint32_t read_uint(int byte_count, std::endian order);

 protected:
  virtual Bytes read_next_chunk() = 0;
  [[noreturn]] virtual void throw_end_of_stream() const;

 private:
  Bytes chunk_;
};

/// Streams a file from `offset`, to its end or for `length` bytes.
class FileStream final : public ByteStream {
 public:
  explicit FileStream(const InputFile& file, uint64_t offset = 0);
  FileStream(const InputFile& file, uint64_t offset, uint64_t length);

  /// The offset in the file of the next byte.
  uint64_t get_position() {
    const size_t buffered_byte_count = peek_bytes().size();
    return next_offset_ - buffered_byte_count;
  }

 private:
  Bytes read_next_chunk() override;
  [[noreturn]] void throw_end_of_stream() const override;

  const InputFile& file_;
  uint64_t next_offset_;
  uint64_t end_offset_;
  std::unique_ptr<uint8_t[]> buffer_;
};

}  // namespace limen
