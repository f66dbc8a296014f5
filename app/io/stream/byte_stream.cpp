#include "app/io/stream/byte_stream.hpp"

#include <algorithm>

namespace limen {
namespace {

constexpr uint64_t file_chunk_bytes = 64 << 10;

}  // namespace

void ByteStream::read_bytes(std::span<uint8_t> bytes) {
  while (!bytes.empty()) {
    const Bytes part = consume_required_bytes(bytes.size());
    std::ranges::copy(part, bytes.begin());
    bytes = bytes.subspan(part.size());
  }
}

std::string ByteStream::read_text(size_t length) {
  // Grow incrementally, because `length` comes from the file and is untrusted.
  std::string text;
  while (text.size() < length) {
    const Bytes part = consume_required_bytes(length - text.size());
    text.append(reinterpret_cast<const char*>(part.data()), part.size());
  }
  return text;
}

void ByteStream::skip_bytes(uint64_t byte_count) {
  while (byte_count > 0) byte_count -= consume_required_bytes(byte_count).size();
}

uint32_t ByteStream::read_uint(int byte_count, std::endian order) {
  uint32_t value = 0;
  for (int i = 0; i < byte_count; ++i)
    value |= uint32_t{read_byte()} << 8 * (order == std::endian::little ? i : byte_count - 1 - i);
  return value;
}

void ByteStream::throw_end_of_stream() const { throw_corrupt_file("its image data ends early"); }

FileStream::FileStream(const InputFile& file, uint64_t offset) : FileStream(file, offset, file.get_size() - offset) {}

FileStream::FileStream(const InputFile& file, uint64_t offset, uint64_t length)
    : file_(file),
      next_offset_(offset),
      end_offset_(offset + length),
      buffer_(std::make_unique_for_overwrite<uint8_t[]>(std::min(length, file_chunk_bytes))) {
  file.require_range(offset, length);
}

Bytes FileStream::read_next_chunk() {
  const std::span chunk(buffer_.get(), std::min(end_offset_ - next_offset_, file_chunk_bytes));
  file_.read_bytes(next_offset_, chunk);
  next_offset_ += chunk.size();
  return chunk;
}

void FileStream::throw_end_of_stream() const { throw_truncated_file(); }

}  // namespace limen
