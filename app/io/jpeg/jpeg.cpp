// jpeglib.h needs FILE and size_t declared before it.
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

#include <algorithm>

#include "app/io/decoder.hpp"
#include "app/io/exif.hpp"
#include "app/io/pixels/image_builder.hpp"
#include "app/io/stream/byte_stream.hpp"

namespace limen {
namespace {

[[noreturn]] void throw_jpeg_error(j_common_ptr jpeg) {
  switch (jpeg->err->msg_code) {
    case JERR_BAD_PRECISION: throw_unsupported_feature("JPEG with more than 8 bits");
    case JERR_SOF_UNSUPPORTED: throw_unsupported_feature("lossless or hierarchical JPEG");
    case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
    default: break;
  }
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  throw_corrupt_file(message.data());
}

/// libjpeg's decompressor on a file, with its headers read. Errors unwind through the library as exceptions.
class Decompressor {
 public:
  explicit Decompressor(const InputFile& file) : file_(file), stream_(file), owner_(&jpeg_, jpeg_destroy_decompress) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = throw_jpeg_error;
    errors_.emit_message = handle_warning;
    jpeg_create_decompress(&jpeg_);
    jpeg_.client_data = this;
    jpeg_.src = &source_;
    jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&jpeg_, TRUE);
  }

  jpeg_decompress_struct& get_handle() { return jpeg_; }
  /// The file offset of the next byte that libjpeg reads; after construction, the start of the compressed data.
  uint64_t get_position() const { return consumed_byte_count_ - source_.bytes_in_buffer; }

 private:
  static Decompressor& get_self(auto* jpeg) { return *static_cast<Decompressor*>(jpeg->client_data); }

  /// Throws on warnings after which libjpeg would continue with substituted or shifted pixels.
  static void handle_warning(j_common_ptr jpeg, int /*level*/) {
    constexpr std::array corruption_codes{JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC, JWRN_ARITH_BAD_CODE,
                                          JWRN_BOGUS_PROGRESSION};
    const int code = jpeg->err->msg_code;
    if (std::ranges::contains(corruption_codes, code) ||
        (code == JWRN_EXTRANEOUS_DATA && get_self(jpeg).is_unused_scan_data(jpeg->err->msg_parm.i[0]))) {
      throw_jpeg_error(jpeg);
    }
  }

  /// Whether the `byte_count` bytes that libjpeg skipped before a marker show that a scan lost synchronisation. Junk
  /// between the headers and zeros that pad a scan are harmless.
  bool is_unused_scan_data(int byte_count) const {
    if (jpeg_.input_scan_number == 0) return false;
    const uint64_t length = std::min<uint64_t>(byte_count, get_position());
    return file_.read_text(get_position() - length, length).find_first_not_of(std::string_view("\0\xFF", 2)) !=
           std::string::npos;
  }

  static boolean fill_input_buffer(j_decompress_ptr jpeg) {
    const Bytes chunk = get_self(jpeg).stream_.consume_required_bytes(SIZE_MAX);
    get_self(jpeg).consumed_byte_count_ += chunk.size();
    jpeg->src->next_input_byte = chunk.data();
    jpeg->src->bytes_in_buffer = chunk.size();
    return TRUE;
  }

  static void skip_input_data(j_decompress_ptr jpeg, long count) {
    const size_t buffered = std::min<size_t>(count, jpeg->src->bytes_in_buffer);
    jpeg->src->next_input_byte += buffered;
    jpeg->src->bytes_in_buffer -= buffered;
    get_self(jpeg).stream_.skip_bytes(count - buffered);
    get_self(jpeg).consumed_byte_count_ += count - buffered;
  }

  static void ignore_callback(j_decompress_ptr /*jpeg*/) {}

  const InputFile& file_;
  FileStream stream_;
  uint64_t consumed_byte_count_ = 0;
  jpeg_error_mgr errors_{};
  jpeg_source_mgr source_{
      nullptr, 0, ignore_callback, fill_input_buffer, skip_input_data, jpeg_resync_to_restart, ignore_callback};
  jpeg_decompress_struct jpeg_{};
  std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner_;
};

/// Throws unless the EOI marker is present. Phones append video and other data after it.
void require_end_marker(const InputFile& file, uint64_t data_start) {
  if (file.read_text(file.get_size() - 2, 2) == "\xFF\xD9") return;
  FileStream stream(file, data_start);
  for (uint8_t previous = 0, byte = 0; previous != 0xFF || byte != JPEG_EOI; byte = stream.read_byte()) previous = byte;
}

Exif find_exif(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker; marker = marker->next) {
    const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (block.starts_with(exif_prefix)) return parse_exif(block);
  }
  return {};
}

class JpegDecoder final : public Decoder {
 public:
  explicit JpegDecoder(const InputFile& file) {
    Decompressor decompressor(file);
    const jpeg_decompress_struct& jpeg = decompressor.get_handle();
    const Exif exif = find_exif(jpeg);
    encoding_.set_size(jpeg.image_width, jpeg.image_height);
    encoding_.orientation = exif.orientation;
    encoding_.samples_per_pixel = jpeg.num_components;
    if (jpeg.out_color_space == JCS_RGB) encoding_.colour = ColourModel::rgb;
    if (jpeg.out_color_space == JCS_CMYK) encoding_.colour = ColourModel::inverted_cmyk;

    // JFIF unit codes are the Exif codes minus 1.
    const std::optional<Dpi> dpi =
        convert_resolution_tags_to_dpi(jpeg.X_density, jpeg.Y_density, jpeg.density_unit + 1);
    info_ = make_image_info("JPEG", encoding_, dpi ? dpi : exif.dpi);
    if (exif.is_from_camera) {
      info_.calibration = {};
      info_.dpi_source = DpiSource::camera;
    }
    require_end_marker(file, decompressor.get_position());
  }

  MultiChannelImage read_plane(const InputFile& file, int /*plane*/) const override {
    Decompressor decompressor(file);
    jpeg_decompress_struct& jpeg = decompressor.get_handle();
    if (Size{int(jpeg.image_width), int(jpeg.image_height)} != encoding_.size ||
        jpeg.num_components != encoding_.samples_per_pixel) {
      throw_corrupt_file("it changed while it was read");
    }
    jpeg_start_decompress(&jpeg);
    ImageBuilder builder(encoding_);
    const auto decode_band = [&](const Band& band) {
      std::vector<JSAMPROW> rows(band.row_count);
      for (int y = 0; y < band.row_count; ++y) rows[y] = band.get_row(y);
      for (int y = 0; y < band.row_count;) y += int(jpeg_read_scanlines(&jpeg, &rows[y], band.row_count - y));
    };
    run_band_pipeline(encoding_.size.height, encoding_.get_row_byte_count(encoding_.size.width), decode_band,
                      [&](const Band& band) { builder.write_band(band); });
    // Corruption is often detectable only as unused data after the last row.
    jpeg_finish_decompress(&jpeg);
    return std::move(builder).build_image();
  }

 private:
  Encoding encoding_;
};

}  // namespace

std::unique_ptr<Decoder> open_jpeg(const InputFile& file) { return std::make_unique<JpegDecoder>(file); }

}  // namespace limen
