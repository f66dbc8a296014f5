#include <isa-l/crc.h>

#include <algorithm>
#include <format>

#include "app/base/text.hpp"
#include "app/io/decoder.hpp"
#include "app/io/exif.hpp"
#include "app/io/pixels/image_builder.hpp"
#include "app/io/png/png_animation.hpp"
#include "app/io/png/png_filters.hpp"
#include "app/io/stream/decompress.hpp"
#include "app/io/units.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";
constexpr std::string_view end_chunk{"\0\0\0\0IEND\xAE\x42\x60\x82", 12};
constexpr std::string_view software_key{"Software\0", 9};

constexpr std::array<BlockPlacement, 7> adam7{{{0, 0, 0, 8, 8},
                                               {4, 0, 0, 8, 8},
                                               {0, 4, 0, 4, 8},
                                               {2, 0, 0, 4, 4},
                                               {0, 2, 0, 2, 4},
                                               {1, 0, 0, 2, 2},
                                               {0, 1, 0, 1, 2}}};

/// The data of one chunk, checked against its CRC once all of it has been read.
class Chunk final : public ByteStream {
 public:
  explicit Chunk(ByteStream& file)
      : file_(file), length_(file.read_uint(4, std::endian::big)), remaining_bytes_(length_), type_(file.read_text(4)) {
    crc_ = crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(type_.data()), type_.size());
  }

  std::string_view get_type() const { return type_; }
  /// Includes the length, type and CRC fields.
  uint64_t get_stored_size() const { return uint64_t{length_} + 12; }
  uint32_t read_big_endian_uint(int bytes) { return ByteStream::read_uint(bytes, std::endian::big); }

  std::string read_remaining_data() {
    std::string bytes;
    while (!peek_bytes().empty()) bytes += read_text(peek_bytes().size());
    return bytes;
  }

  /// Skips to the end of the chunk. A CRC mismatch throws only for chunks that affect the decoded image.
  void finish_chunk() {
    while (!consume_bytes().empty()) continue;
    const bool is_crc_valid = file_.read_uint(4, std::endian::big) == crc_;
    constexpr std::array<std::string_view, 6> required_types{"tRNS", "pHYs", "sCAL", "acTL", "fcTL", "fdAT"};
    const bool is_optional = (type_[0] & 0x20) != 0 && !std::ranges::contains(required_types, type_);
    if (!is_crc_valid && !is_optional) throw_corrupt_file(std::format("its {} chunk fails its checksum", type_));
  }

 private:
  Bytes read_next_chunk() override {
    if (remaining_bytes_ == 0) return {};
    const Bytes part = file_.consume_required_bytes(remaining_bytes_);
    remaining_bytes_ -= part.size();
    crc_ = crc32_gzip_refl(crc_, part.data(), part.size());
    return part;
  }

  [[noreturn]] void throw_end_of_stream() const override {
    throw_corrupt_file(std::format("its {} chunk is too short", type_));
  }

  ByteStream& file_;
  uint32_t length_;
  uint32_t remaining_bytes_;
  std::string type_;
  uint32_t crc_;
};

/// Concatenates the IDAT chunks, or the fdAT chunks of one frame.
class ImageData final : public ByteStream {
 public:
  ImageData(const InputFile& file, uint64_t offset) : file_(file, offset), chunk_(std::in_place, file_) {
    is_frame_ = chunk_->get_type() == "fdAT";
    skip_sequence_number();
  }

 private:
  Bytes read_next_chunk() override {
    // Other chunks can occur between the fdAT chunks of a frame.
    while (is_frame_ ? chunk_->get_type() != "fcTL" && chunk_->get_type() != "IEND" : chunk_->get_type() == "IDAT") {
      if ((!is_frame_ || chunk_->get_type() == "fdAT") && !chunk_->peek_bytes().empty()) return chunk_->consume_bytes();
      chunk_->finish_chunk();
      chunk_.emplace(file_);
      skip_sequence_number();
    }
    return {};
  }

  void skip_sequence_number() {
    if (chunk_->get_type() == "fdAT") chunk_->skip_bytes(4);
  }

  FileStream file_;
  std::optional<Chunk> chunk_;
  bool is_frame_ = false;
};

// Used instead of libpng and libspng because it is 1.8 to 2.7 times as fast (bench_codecs, gray and RGB files).
class PngDecoder final : public Decoder {
 public:
  explicit PngDecoder(const InputFile& file) {
    FileStream stream(file);
    if (stream.read_text(signature.size()) != signature)
      throw_corrupt_file("its line ends were converted, as if it were text");
    read_header(Chunk(stream));
    // Scanning all chunks is necessary only if the file does not end with IEND.
    const bool has_end_chunk = file.read_text(file.get_size() - end_chunk.size(), end_chunk.size()) == end_chunk;
    while (data_offset_ == 0 || !has_end_chunk) {
      const uint64_t offset = stream.get_position();
      Chunk chunk(stream);
      if (chunk.get_type() == "IDAT" && data_offset_ == 0) data_offset_ = offset;
      if (data_offset_ != 0 && has_end_chunk) break;
      if (data_offset_ == 0) read_metadata(chunk);
      chunk.finish_chunk();
      if (chunk.get_type() == "IEND") break;
    }
    if (data_offset_ == 0) throw_corrupt_file("it has no image data");
    if (encoding_.has_palette() && encoding_.palette.empty()) throw_corrupt_file("it has no palette");
    if (encoding_.has_display_palette()) encoding_.use_palette_indices();
    info_ = make_image_info("PNG", encoding_, dpi_);
    info_.software = std::move(software_);
    if (pixel_size_) {
      info_.calibration = {*pixel_size_, "PNG scale"};
      if (encoding_.is_transposed()) std::swap(info_.calibration.pixel_size.width, info_.calibration.pixel_size.height);
    }
    if (frame_count_ > 0) list_frames(file);
  }

  MultiChannelImage read_plane(const InputFile& file, int plane) const override {
    if (frames_.empty()) return decode_image(file, data_offset_, encoding_);
    MultiChannelImage image{compositor_.compose_frame(frames_, plane, info_.size,
                                                      [&](const PngFrame& frame) { return decode_frame(file, frame); }),
                            info_.is_rgb,
                            {}};
    const BitMask opaque = image.channels.back() > 0;
    image.channels.pop_back();
    if (count_set_pixels(opaque) < info_.size.get_area()) image.valid = opaque;
    return image;
  }

 private:
  MultiChannelImage decode_image(const InputFile& file, uint64_t offset, const Encoding& encoding) const {
    ImageData data(file, offset);
    const std::unique_ptr<ByteStream> rows = make_inflate_stream(data);
    ImageBuilder builder(encoding);
    if (is_interlaced_) {
      for (const BlockPlacement& pass : adam7) read_pass(*rows, encoding.size, pass, builder);
    } else {
      read_pass(*rows, encoding.size, {}, builder);
    }
    // Read to the end to verify the Adler-32 and CRC checksums.
    rows->peek_bytes();
    while (!data.consume_bytes().empty()) continue;
    return std::move(builder).build_image();
  }

  PngCompositor::FramePlanes decode_frame(const InputFile& file, const PngFrame& frame) const {
    Encoding encoding = encoding_;
    encoding.size = encoding.is_transposed() ? Size{frame.size.height, frame.size.width} : frame.size;
    // Blending needs alpha as a channel.
    encoding.alpha_index.reset();
    MultiChannelImage image = decode_image(file, frame.data_offset, encoding);
    if (encoding_.alpha_index) return image.channels;
    if (!palette_alphas_.empty()) {
      std::vector<PaletteEntry> alphas(256, {{255, 255, 255}});
      for (size_t i = 0; i < palette_alphas_.size(); ++i) alphas[i].rgb.fill(palette_alphas_[i]);
      encoding.set_palette(std::move(alphas));
      image.channels.push_back(decode_image(file, frame.data_offset, encoding).channels[0]);
      return image.channels;
    }
    const bool is_16_bit = encoding.sample.bits == 16;
    const AnyImage zeros = is_16_bit ? AnyImage(Image<uint16_t>::make_zeros(get_cpu_backend(), frame.size))
                                     : AnyImage(Image<uint8_t>::make_zeros(get_cpu_backend(), frame.size));
    const BitMask transparent = image.valid ? ~image.valid : BitMask::make_zeros(get_cpu_backend(), frame.size);
    image.channels.push_back(
        get_cpu_backend().get_pixel_ops().replace_outside_mask(zeros, transparent, is_16_bit ? 65535 : 255));
    return image.channels;
  }

  /// The still image is a frame only if an fcTL chunk precedes it.
  void list_frames(const InputFile& file) {
    check_canvas_size(encoding_.size, file.get_size());
    for (uint64_t offset = signature.size();;) {
      // Only fcTL chunks are parsed, and they fit in 64 bytes.
      FileStream stream(file, offset, std::min<uint64_t>(64, file.get_size() - offset));
      Chunk chunk(stream);
      if (chunk.get_type() == "IEND") break;
      if (chunk.get_type() == "fcTL") frames_.push_back(read_frame_control(chunk));
      const bool is_data = chunk.get_type() == "IDAT" || chunk.get_type() == "fdAT";
      if (is_data && !frames_.empty() && frames_.back().data_offset == 0) frames_.back().data_offset = offset;
      file.require_range(offset, chunk.get_stored_size());
      offset += chunk.get_stored_size();
    }
    const size_t frame_count = frames_.size() - std::ranges::count(frames_, uint64_t{0}, &PngFrame::data_offset);
    if (frame_count != frame_count_ || frames_.size() != frame_count_) {
      throw_corrupt_file(std::format("it has {} of its {} frames", frame_count, frame_count_));
    }
    info_.frame_count = int(frame_count);
  }

  /// Applies the Exif orientation to the frame's rectangle, to match its decoded pixels.
  PngFrame read_frame_control(Chunk& chunk) const {
    chunk.skip_bytes(4);
    const auto [width, height, left, top] =
        std::array<int64_t, 4>{chunk.read_big_endian_uint(4), chunk.read_big_endian_uint(4),
                               chunk.read_big_endian_uint(4), chunk.read_big_endian_uint(4)};
    chunk.skip_bytes(4);
    const uint8_t disposal = chunk.read_byte();
    const uint8_t blending = chunk.read_byte();
    chunk.finish_chunk();
    const int64_t right = encoding_.size.width - left - width;
    const int64_t bottom = encoding_.size.height - top - height;
    if (width == 0 || height == 0 || right < 0 || bottom < 0 || disposal > 2 || blending > 1) {
      throw_corrupt_file("an fcTL chunk has invalid values");
    }
    PngFrame frame{{int(width), int(height)},
                   int(encoding_.is_x_reversed() ? right : left),
                   int(encoding_.is_y_reversed() ? bottom : top),
                   PngFrame::Disposal(disposal),
                   blending == 1};
    if (encoding_.is_transposed()) {
      std::swap(frame.size.width, frame.size.height);
      std::swap(frame.left, frame.top);
    }
    return frame;
  }

  /// An sCAL chunk holds a unit, 1 for metres, and two numbers as text.
  void read_pixel_size(std::string_view data) {
    if (!data.starts_with('\1')) return;
    const double width = parse_leading_number(data.substr(1)).value_or(0);
    const double height = parse_leading_number(data.substr(data.find('\0') + 1)).value_or(0);
    if (is_valid_length(width) && is_valid_length(height)) pixel_size_ = make_metric_pixel_size(width, height);
  }

  void read_header(Chunk&& chunk) {
    if (chunk.get_type() == "CgBI") throw_unsupported_feature("Apple's CgBI variant of PNG");
    if (chunk.get_type() != "IHDR") throw_corrupt_file("it has no header");
    const uint32_t width = chunk.read_big_endian_uint(4);
    encoding_.set_size(width, chunk.read_big_endian_uint(4));
    const unsigned bits = chunk.read_byte();
    const int type = chunk.read_byte();
    const uint32_t methods = chunk.read_big_endian_uint(3);
    chunk.finish_chunk();

    const bool is_indexed = type == 3;
    const bool is_valid_type = is_indexed || (type & ~6) == 0;
    const bool is_valid_depth =
        std::has_single_bit(bits) && bits <= (is_indexed ? 8 : 16) && (bits >= 8 || is_indexed || type == 0);
    if (!is_valid_type || !is_valid_depth || methods > 1) throw_corrupt_file("its header has invalid values");
    is_interlaced_ = methods == 1;
    encoding_.sample = {int(bits), SampleKind::unsigned_integer, std::endian::big};
    if (is_indexed) {
      encoding_.colour = ColourModel::palette;
    } else {
      encoding_.set_default_sample_layout(1 + (type & 2) + type / 4);
    }
  }

  void read_metadata(Chunk& chunk) {
    if (chunk.get_type() == "PLTE" && encoding_.has_palette()) {
      std::vector<PaletteEntry> palette;
      while (!chunk.peek_bytes().empty() && palette.size() < 256) {
        palette.push_back({{chunk.read_byte(), chunk.read_byte(), chunk.read_byte()}});
      }
      encoding_.set_palette(std::move(palette));
    } else if (chunk.get_type() == "tRNS" && encoding_.has_palette()) {
      palette_alphas_.clear();
      for (PaletteEntry& entry : encoding_.palette) {
        palette_alphas_.push_back(chunk.peek_bytes().empty() ? 255 : chunk.read_byte());
        entry.is_transparent = palette_alphas_.back() == 0;
      }
    } else if (chunk.get_type() == "tRNS" && !encoding_.alpha_index) {
      encoding_.transparent_colour.resize(encoding_.samples_per_pixel);
      for (double& value : encoding_.transparent_colour) value = chunk.read_big_endian_uint(2);
    } else if (chunk.get_type() == "pHYs") {
      const std::array dots_per_metre{chunk.read_big_endian_uint(4), chunk.read_big_endian_uint(4)};
      if (chunk.read_byte() == 1) dpi_ = convert_dots_per_metre_to_dpi(dots_per_metre[0], dots_per_metre[1]);
    } else if (chunk.get_type() == "sCAL") {
      read_pixel_size(chunk.read_remaining_data());
    } else if (chunk.get_type() == "acTL") {
      frame_count_ = chunk.read_big_endian_uint(4);
    } else if (chunk.get_type() == "eXIf") {
      encoding_.orientation = parse_exif(std::string(exif_prefix) + chunk.read_remaining_data()).orientation;
    } else if (chunk.get_type() == "tEXt") {
      if (const std::string text = chunk.read_remaining_data(); text.starts_with(software_key)) {
        software_ = text.substr(software_key.size());
      }
    }
  }

  void read_pass(ByteStream& rows, Size size, BlockPlacement pass, ImageBuilder& builder) const {
    pass.width = divide_rounding_up(size.width - pass.x, pass.x_step);
    const int height = divide_rounding_up(size.height - pass.y, pass.y_step);
    if (pass.width == 0 || height == 0) return;
    const size_t length = encoding_.get_row_byte_count(pass.width);
    std::vector<uint8_t> last_row(length + Band::padding_bytes);
    const auto unfilter_band = [&](const Band& stored) {
      const Band band{stored.data + 1, stored.stride, stored.y, stored.row_count};
      for (int y = 0; y < band.row_count; ++y) {
        unfilter_row(PngFilter(*stored.get_row(y)), {band.get_row(y), length},
                     y > 0 ? band.get_row(y - 1) : last_row.data(), int(encoding_.get_row_byte_count(1)));
      }
      std::copy_n(band.get_row(band.row_count - 1), length, last_row.begin());
      builder.write_band(band, pass);
    };
    run_band_pipeline(height, length + 1, [&](const Band& band) { rows.read_bytes(band.get_bytes()); }, unfilter_band);
  }

  Encoding encoding_;
  std::optional<Dpi> dpi_;
  std::string software_;
  bool is_interlaced_ = false;
  uint64_t data_offset_ = 0;
  std::optional<PixelSize> pixel_size_;
  std::vector<uint8_t> palette_alphas_;
  /// From the acTL chunk; 0 for a still image.
  uint32_t frame_count_ = 0;
  std::vector<PngFrame> frames_;
  PngCompositor compositor_;
};

}  // namespace

std::unique_ptr<Decoder> open_png(const InputFile& file) { return std::make_unique<PngDecoder>(file); }

}  // namespace limen
