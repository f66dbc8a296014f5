#include <algorithm>
#include <format>

#include "app/io/decoder.hpp"
#include "app/io/pixels/image_builder.hpp"
#include "app/io/pixels/samples.hpp"
#include "app/io/stream/byte_stream.hpp"
#include "app/io/units.hpp"
#include "gpu/core/scalar.hpp"

namespace limen {
namespace {

enum class Compression : uint32_t { none, rle8, rle4, bit_fields, jpeg, png, alpha_bit_fields };

constexpr uint32_t file_header_size = 14;
constexpr uint32_t os2_header_size = 12;

/// Decodes RLE4 or RLE8 rows to one byte per pixel. Skipped pixels get palette index 0.
class RleRowDecoder {
 public:
  RleRowDecoder(const InputFile& file, uint64_t offset, bool is_4_bit) : stream_(file, offset), is_4_bit_(is_4_bit) {}

  void decode_row(std::span<uint8_t> row) {
    std::ranges::fill(row, 0);
    rows_to_skip_ = std::max(rows_to_skip_ - 1, 0);
    if (rows_to_skip_ > 0) return;
    while (true) {
      const int count = stream_.read_byte();
      const uint8_t value = stream_.read_byte();
      if (count > 0) {
        for (int i = 0; i < count; ++i) emit_pixel(row, value, i);
      } else if (value > 2) {
        read_literals(row, value);
      } else if (value == 2) {
        x_ += stream_.read_byte();
        rows_to_skip_ = stream_.read_byte();
        if (rows_to_skip_ > 0) return;
      } else {
        x_ = 0;
        rows_to_skip_ = value == 0 ? 0 : max_side + 1;
        return;
      }
    }
  }

 private:
  void emit_pixel(std::span<uint8_t> row, uint8_t byte, int index) {
    if (x_ < row.size()) row[x_] = !is_4_bit_ ? byte : index % 2 == 0 ? byte >> 4 : byte & 15;
    ++x_;
  }

  void read_literals(std::span<uint8_t> row, int count) {
    const int pixels_per_byte = is_4_bit_ ? 2 : 1;
    std::array<uint8_t, 256> bytes;
    stream_.read_bytes({bytes.data(), size_t(round_up_to_multiple(divide_rounding_up(count, pixels_per_byte), 2))});
    for (int i = 0; i < count; ++i) emit_pixel(row, bytes[is_4_bit_ ? i / 2 : i], i);
  }

  FileStream stream_;
  bool is_4_bit_;
  size_t x_ = 0;
  int rows_to_skip_ = 0;
};

class BmpDecoder final : public Decoder {
 public:
  explicit BmpDecoder(const InputFile& file) {
    FileStream stream(file);
    const auto read_number = [&](int bytes) { return stream.read_uint(bytes, std::endian::little); };
    stream.skip_bytes(10);
    offset_ = read_number(4);
    const uint32_t header_size = read_number(4);
    // Each header version appends fields to the previous version; absent fields read as 0.
    const auto read_optional_field = [&] {
      return stream.get_position() < file_header_size + header_size ? read_number(4) : 0;
    };

    const int dimension_bytes = header_size == os2_header_size ? 2 : 4;
    const uint32_t width = read_number(dimension_bytes);
    const int64_t height = int32_t(read_number(dimension_bytes));
    encoding_.set_size(width, std::abs(height));
    encoding_.orientation = height > 0 ? 4 : 1;
    stream.skip_bytes(2);
    bits_ = int(read_number(2));
    compression_ = Compression(read_optional_field());
    read_optional_field();
    const std::array dots_per_metre{read_optional_field(), read_optional_field()};
    const uint32_t colour_count = read_optional_field();
    read_optional_field();
    check_pixel_format();

    if (compression_ == Compression::bit_fields || compression_ == Compression::alpha_bit_fields) {
      masks_ = {read_number(4), read_number(4), read_number(4)};
      const uint32_t alpha = compression_ == Compression::alpha_bit_fields ? read_number(4) : read_optional_field();
      if (alpha != 0) masks_.push_back(alpha);
    } else {
      masks_ = bits_ == 16 ? std::vector<uint32_t>{0x7C00, 0x3E0, 0x1F} : std::vector<uint32_t>{0xFF0000, 0xFF00, 0xFF};
    }
    if (bits_ <= 8) {
      read_palette(file, header_size, colour_count);
    } else {
      configure_channel_masks();
    }

    info_ = make_image_info("BMP", encoding_, convert_dots_per_metre_to_dpi(dots_per_metre[0], dots_per_metre[1]));
    info_.orientation = 1;
    if (!is_run_length()) file.require_range(offset_, get_stride() * encoding_.size.height);
  }

  MultiChannelImage read_plane(const InputFile& file, int /*plane*/) const override {
    ImageBuilder builder(encoding_);
    const Size size = encoding_.size;
    if (is_run_length()) {
      RleRowDecoder rows(file, offset_, compression_ == Compression::rle4);
      const auto decode_band = [&](const Band& band) {
        for (int y = 0; y < band.row_count; ++y) rows.decode_row({band.get_row(y), band.stride});
      };
      run_band_pipeline(size.height, size.width, decode_band, [&](const Band& band) { builder.write_band(band); });
    } else if (bits_ <= 8 || !encoding_.sample_order.empty()) {
      builder.read_uncompressed_rows(file, offset_, get_stride());
    } else {
      read_rows(file, offset_, size.height, get_stride(), [&](const Band& band) {
        dispatch_constant<2, 4>(bits_ / 8, [&](auto bytes) { write_bit_fields<bytes>(band, builder); });
      });
    }
    return std::move(builder).build_image();
  }

 private:
  bool is_run_length() const { return compression_ == Compression::rle8 || compression_ == Compression::rle4; }
  size_t get_stride() const { return divide_rounding_up(size_t(encoding_.size.width) * bits_, 32) * 4; }

  void check_pixel_format() const {
    const auto has_bits = [&](auto... allowed) { return ((bits_ == allowed) || ...); };
    const bool has_masks = compression_ == Compression::bit_fields || compression_ == Compression::alpha_bit_fields;
    if (compression_ == Compression::none && has_bits(1, 2, 4, 8, 16, 24, 32)) return;
    if ((has_masks && has_bits(16, 32)) || (is_run_length() && bits_ == (compression_ == Compression::rle8 ? 8 : 4))) {
      return;
    }
    throw_unsupported_feature(std::format("{}-bit BMP with compression {}", bits_, uint32_t(compression_)));
  }

  void read_palette(const InputFile& file, uint32_t header_size, uint32_t colour_count) {
    const uint32_t start = file_header_size + header_size;
    const uint32_t entry_size = header_size == os2_header_size ? 3 : 4;
    if (offset_ < start + entry_size) throw_corrupt_file("it has no palette");
    std::vector<PaletteEntry> palette(
        std::min({colour_count > 0 ? colour_count : 256, 1U << bits_, (offset_ - start) / entry_size}));
    FileStream stream(file, start);
    for (PaletteEntry& entry : palette) {
      for (int c = 2; c >= 0; --c) entry.rgb.at(c) = stream.read_byte();
      stream.skip_bytes(entry_size - 3);
    }
    encoding_.sample.bits = is_run_length() ? 8 : bits_;
    encoding_.set_palette(std::move(palette));
    if (encoding_.has_display_palette()) encoding_.use_palette_indices();
  }

  void configure_channel_masks() {
    encoding_.set_default_sample_layout(int(masks_.size()));
    encoding_.alpha_may_be_unused = true;
    const auto is_one_byte = [&](uint32_t mask) {
      const int shift = std::countr_zero(mask);
      return shift < bits_ && shift % 8 == 0 && mask >> shift == 0xFF;
    };
    // Channels with the same mask would alias one plane.
    const auto is_shared = [&](uint32_t mask) { return std::ranges::count(masks_, mask) > 1; };
    if (!std::ranges::all_of(masks_, is_one_byte) || std::ranges::any_of(masks_, is_shared)) return;
    encoding_.samples_per_pixel = bits_ / 8;
    for (const uint32_t mask : masks_) encoding_.sample_order.push_back(std::countr_zero(mask) / 8);
  }

  /// Extracts each bit field of each pixel and scales it to 0..255.
  template <int Bytes>
  void write_bit_fields(const Band& stored, ImageBuilder& builder) const {
    const int width = encoding_.size.width;
    std::vector<uint8_t> values(size_t(width) * stored.row_count);
    const Band band{values.data(), size_t(width), stored.y, stored.row_count};
    for (int sample = 0; sample < encoding_.samples_per_pixel; ++sample) {
      const uint32_t mask = masks_[sample];
      const int shift = std::countr_zero(mask) % 32;
      const float scale = mask == 0 ? 0 : 255 / float(mask >> shift);
      for (int y = 0; y < band.row_count; ++y) {
        const uint8_t* __restrict source = stored.get_row(y);
        uint8_t* __restrict target = band.get_row(y);
        for (int x = 0; x < width; ++x) {
          uint32_t pixel = 0;
          for (int i = 0; i < Bytes; ++i) pixel |= uint32_t{source[x * Bytes + i]} << 8 * i;
          target[x] = round_to_type<uint8_t>(float((pixel & mask) >> shift) * scale);
        }
      }
      builder.write_band(band, {.width = width, .planar_sample = sample});
    }
  }

  Encoding encoding_;
  uint32_t offset_ = 0;
  int bits_ = 0;
  Compression compression_ = Compression::none;
  /// Red, green, blue and optionally alpha.
  std::vector<uint32_t> masks_;
};

}  // namespace

std::unique_ptr<Decoder> open_bmp(const InputFile& file) { return std::make_unique<BmpDecoder>(file); }

}  // namespace limen
