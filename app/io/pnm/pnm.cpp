#include <format>

#include "app/io/decoder.hpp"
#include "app/io/pixels/image_builder.hpp"
#include "app/io/stream/byte_stream.hpp"

namespace limen {
namespace {

/// Tokenizes Netpbm headers and plain (ASCII) sample data.
class Scanner {
 public:
  Scanner(const InputFile& file, uint64_t offset) : stream_(file, offset) {}

  uint64_t get_position() { return stream_.get_position(); }

  /// Also consumes the single whitespace character after the token, which precedes binary data.
  std::string read_token() {
    std::string token(1, read_non_space_character());
    for (char c = read_character(); !is_space(c) && token.size() < 64; c = read_character()) token += c;
    return token;
  }

  uint32_t read_number() {
    uint64_t value = parse_digit(read_non_space_character());
    for (char c = read_character(); !is_space(c); c = read_character()) {
      value = std::min<uint64_t>(value * 10 + parse_digit(c), UINT32_MAX);
    }
    return value;
  }

  /// Plain bitmaps need no spaces between pixels.
  uint32_t read_bit() { return parse_digit(read_non_space_character()); }

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  static uint32_t parse_digit(char c) {
    if (c < '0' || c > '9') throw_corrupt_file(std::format("it has '{}' where a number belongs", c));
    return c - '0';
  }

  /// Returns a comment as its terminating newline, and the end of the file as a space.
  char read_character() {
    const Bytes next = stream_.consume_bytes(1);
    char c = next.empty() ? ' ' : char(next[0]);
    if (c == '#') {
      while (c != '\n' && c != '\r') c = char(stream_.read_byte());
    }
    return c;
  }

  char read_non_space_character() {
    while (!stream_.peek_bytes().empty()) {
      if (const char c = read_character(); !is_space(c)) return c;
    }
    throw_truncated_file();
  }

  FileStream stream_;
};

/// The offset of an image that follows at `offset`, after any white space.
std::optional<uint64_t> find_header(const InputFile& file, uint64_t offset) {
  const std::string header = file.read_text(offset, 256);
  const size_t start = header.find_first_not_of(" \t\r\n");
  if (start == std::string::npos || header[start] != 'P') return {};
  if (start + 1 < header.size() && !std::string_view("1234567Ff").contains(header[start + 1])) return {};
  return offset + start;
}

/// One of the images that a file holds in sequence.
class PnmImage {
 public:
  PnmImage(const InputFile& file, uint64_t start) {
    Scanner header(file, start);
    const std::string magic = header.read_token();
    if (magic.size() < 2) throw_truncated_file();
    type_ = magic[1];
    if (type_ == '7') {
      read_pam_header(header);
    } else {
      read_header(header);
    }
    offset_ = header.get_position();
    // Binary data follows one whitespace character. A CRLF header has two, detectable as one surplus byte.
    const uint64_t end = offset_ + get_binary_size();
    if (file.read_text(offset_ - 1, 2) == "\r\n" && (file.get_size() == end + 1 || find_header(file, end + 1)))
      ++offset_;
    // Plain data needs at least a byte for each sample.
    file.require_range(offset_,
                       is_plain() ? encoding_.size.get_area() * encoding_.samples_per_pixel : get_binary_size());
  }

  ImageInfo make_info() const {
    ImageInfo info = make_image_info(type_ == '7' ? "PAM" : is_float() ? "PFM" : "PNM", encoding_);
    info.orientation = 1;
    if (is_bitmap()) info.bits_per_sample = 1;
    return info;
  }

  std::optional<uint64_t> find_next_image(const InputFile& file) const {
    if (!is_plain()) return find_header(file, offset_ + get_binary_size());
    // Plain data has no fixed length, and no letter outside its comments.
    FileStream stream(file, offset_);
    bool is_comment = false;
    for (uint64_t offset = offset_; !stream.peek_bytes().empty();) {
      for (const uint8_t byte : stream.consume_bytes()) {
        is_comment = byte == '#' || (is_comment && byte != '\n' && byte != '\r');
        if (byte == 'P' && !is_comment) return find_header(file, offset);
        ++offset;
      }
    }
    return {};
  }

  MultiChannelImage read_image(const InputFile& file) const {
    ImageBuilder builder(encoding_);
    if (is_plain()) {
      Scanner data(file, offset_);
      run_band_pipeline(
          encoding_.size.height, get_stride(), [&](const Band& band) { read_plain_samples(data, band.get_bytes()); },
          [&](const Band& band) { builder.write_band(band); });
    } else {
      builder.read_uncompressed_rows(file, offset_, get_stride());
    }
    return std::move(builder).build_image();
  }

 private:
  bool is_plain() const { return type_ <= '3'; }
  bool is_bitmap() const { return type_ == '1' || type_ == '4'; }
  bool is_float() const { return type_ == 'F' || type_ == 'f'; }
  size_t get_stride() const { return encoding_.get_row_byte_count(encoding_.size.width); }
  uint64_t get_binary_size() const { return get_stride() * encoding_.size.height; }

  void set_max_sample_value(uint32_t max_sample_value) {
    if (max_sample_value == 0 || max_sample_value > 65535)
      throw_corrupt_file(std::format("its highest value is {}", max_sample_value));
    encoding_.max_sample_value = max_sample_value;
    encoding_.sample = {max_sample_value > 255 ? 16 : 8, SampleKind::unsigned_integer, std::endian::big};
  }

  void read_header(Scanner& header) {
    const uint32_t width = header.read_number();
    encoding_.set_size(width, header.read_number());
    encoding_.set_default_sample_layout(type_ == '3' || type_ == '6' || type_ == 'F' ? 3 : 1);
    if (is_float()) {
      const bool is_little_endian = header.read_token().starts_with('-');
      encoding_.sample = {32, SampleKind::floating_point, is_little_endian ? std::endian::little : std::endian::big};
      encoding_.orientation = 4;
    } else if (is_bitmap()) {
      set_max_sample_value(1);
      encoding_.colour = ColourModel::white_is_zero;
      if (!is_plain()) encoding_.sample.bits = 1;
    } else {
      set_max_sample_value(header.read_number());
    }
  }

  void read_pam_header(Scanner& header) {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t depth = 0;
    uint32_t max_sample_value = 0;
    std::string tuple;
    for (std::string key = header.read_token(); key != "ENDHDR"; key = header.read_token()) {
      if (key == "WIDTH") width = header.read_number();
      if (key == "HEIGHT") height = header.read_number();
      if (key == "DEPTH") depth = header.read_number();
      if (key == "MAXVAL") max_sample_value = header.read_number();
      if (key == "TUPLTYPE") tuple = header.read_token();
    }
    encoding_.set_size(width, height);
    set_max_sample_value(max_sample_value);
    if (depth == 0 || depth > 65535) throw_corrupt_file(std::format("it has {} channels", depth));
    encoding_.samples_per_pixel = int(depth);
    if (tuple.starts_with("RGB") && depth >= 3) encoding_.colour = ColourModel::rgb;
    if (tuple.ends_with("_ALPHA") && encoding_.samples_per_pixel > encoding_.get_colour_sample_count())
      encoding_.alpha_index = depth - 1;
  }

  /// Parses plain samples into the byte layout of the binary format.
  void read_plain_samples(Scanner& data, std::span<uint8_t> bytes) const {
    const auto max_sample_value = uint32_t(*encoding_.max_sample_value);
    const bool is_bitmap_data = is_bitmap();
    for (auto out = bytes.begin(); out != bytes.end();) {
      const uint32_t value = is_bitmap_data ? data.read_bit() : data.read_number();
      if (value > max_sample_value)
        throw_corrupt_file(std::format("it holds {}, above its highest value of {}", value, max_sample_value));
      if (max_sample_value > 255) *out++ = value >> 8;
      *out++ = value;
    }
  }

  Encoding encoding_;
  /// The second character of the magic number.
  char type_ = 0;
  uint64_t offset_ = 0;
};

/// Each image is a plane.
class PnmDecoder final : public Decoder {
 public:
  explicit PnmDecoder(const InputFile& file) {
    for (std::optional<uint64_t> start = 0; start; start = images_.back().find_next_image(file)) {
      const ImageInfo info = images_.emplace_back(file, *start).make_info();
      if (images_.size() == 1) info_ = info;
      info_.is_uniform &= info.size == info_.size && info.bits_per_sample == info_.bits_per_sample &&
                          info.channel_names == info_.channel_names;
    }
    info_.slice_count = int(images_.size());
  }

  MultiChannelImage read_plane(const InputFile& file, int plane) const override {
    return images_[plane].read_image(file);
  }

 private:
  std::vector<PnmImage> images_;
};

}  // namespace

std::unique_ptr<Decoder> open_pnm(const InputFile& file) { return std::make_unique<PnmDecoder>(file); }

}  // namespace limen
