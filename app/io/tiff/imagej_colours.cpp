#include "app/io/tiff/imagej_colours.hpp"

#include <bit>
#include <cstring>
#include <span>

namespace limen {
namespace {

constexpr uint32_t block_sizes_tag = 50838;
constexpr uint32_t blocks_tag = 50839;
/// "IJIJ" and "luts".
constexpr uint32_t header_magic = 0x494A494A;
constexpr uint32_t lookup_table_type = 0x6C757473;
/// 256 red, 256 green and 256 blue entries.
constexpr size_t lookup_table_bytes = 768;

template <class T>
std::span<const T> get_array_tag(const TiffHandle& tiff, uint32_t tag, TIFFDataType type) {
  const TIFFField* field = TIFFFindField(tiff.get_handle(), tag, type);
  uint32_t count = 0;
  const T* values = nullptr;
  if (!field || TIFFFieldReadCount(field) != TIFF_VARIABLE2) return {};
  if (TIFFGetField(tiff.get_handle(), tag, &count, &values) == 0 || !values) return {};
  return {values, count};
}

}  // namespace

std::vector<int> read_imagej_colours(const TiffHandle& tiff) {
  std::span sizes = get_array_tag<uint32_t>(tiff, block_sizes_tag, TIFF_LONG);
  std::span bytes = get_array_tag<uint8_t>(tiff, blocks_tag, TIFF_BYTE);
  const auto has_block = [&] { return !sizes.empty() && sizes.front() <= bytes.size(); };
  const auto take_block = [&] {
    const std::span block = bytes.first(sizes.front());
    bytes = bytes.subspan(block.size());
    sizes = sizes.subspan(1);
    return block;
  };
  if (!has_block()) return {};
  // The magic number, then a type and a block count for each kind of metadata.
  const std::span header = take_block();
  const auto read_word = [&](size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &header[offset], sizeof word);
    return TIFFIsByteSwapped(tiff.get_handle()) != 0 ? std::byteswap(word) : word;
  };
  if (header.size() < 4 || read_word(0) != header_magic) return {};
  std::vector<int> colours;
  for (size_t offset = 4; offset + 8 <= header.size(); offset += 8) {
    for (uint32_t count = read_word(offset + 4); count > 0; --count) {
      if (!has_block()) return {};
      const std::span block = take_block();
      if (read_word(offset) == lookup_table_type && block.size() == lookup_table_bytes)
        colours.push_back(block[255] << 16 | block[511] << 8 | block[767]);
    }
  }
  return colours;
}

}  // namespace limen
