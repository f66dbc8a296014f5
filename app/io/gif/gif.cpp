#include <algorithm>
#include <mutex>

#include "app/io/decoder.hpp"
#include "app/io/pixels/image_builder.hpp"
#include "app/io/stream/decompress.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {
namespace {

constexpr std::array<BlockPlacement, 4> interlaced_passes{
    {{.y = 0, .y_step = 8}, {.y = 4, .y_step = 8}, {.y = 2, .y_step = 4}, {.y = 1, .y_step = 2}}};

/// The disposal method, applied to a frame before the next frame is drawn.
enum class Disposal { unspecified, keep, clear, restore };

struct Frame {
  int left = 0;
  int top = 0;
  Encoding encoding;
  bool is_interlaced = false;
  Disposal disposal = Disposal::keep;
  uint64_t data_offset = 0;
};

/// Concatenates GIF data sub-blocks of up to 255 bytes each.
class SubBlockStream final : public ByteStream {
 public:
  explicit SubBlockStream(ByteStream& file) : file_(file) {}

  void skip_to_terminator() {
    while (!consume_bytes().empty()) continue;
  }

 private:
  Bytes read_next_chunk() override {
    if (remaining_bytes_ == 0 && !is_finished_) remaining_bytes_ = file_.read_byte();
    is_finished_ = remaining_bytes_ == 0;
    if (is_finished_) return {};
    const Bytes part = file_.consume_required_bytes(remaining_bytes_);
    remaining_bytes_ -= part.size();
    return part;
  }

  ByteStream& file_;
  size_t remaining_bytes_ = 0;
  bool is_finished_ = false;
};

int read_word(ByteStream& stream) { return int(stream.read_uint(2, std::endian::little)); }

std::vector<PaletteEntry> read_palette(ByteStream& stream, uint8_t flags, const std::vector<PaletteEntry>& fallback) {
  if ((flags & 0x80) == 0) return fallback;
  std::vector<PaletteEntry> palette(2 << (flags & 7));
  for (PaletteEntry& entry : palette) entry.rgb = {stream.read_byte(), stream.read_byte(), stream.read_byte()};
  return palette;
}

MultiChannelImage decode_gif_frame(const InputFile& file, const Frame& frame) {
  FileStream stream(file, frame.data_offset);
  const int symbol_bits = stream.read_byte();
  if (symbol_bits < 1 || symbol_bits > 8) throw_corrupt_file("a frame has an invalid code size");
  SubBlockStream blocks(stream);
  const std::unique_ptr<ByteStream> indices = make_gif_lzw_stream(blocks, symbol_bits);
  ImageBuilder builder(frame.encoding);
  const Size size = frame.encoding.size;
  const BlockPlacement single_pass;
  for (BlockPlacement pass :
       frame.is_interlaced ? std::span<const BlockPlacement>(interlaced_passes) : std::span(&single_pass, 1)) {
    pass.width = size.width;
    const int row_count = divide_rounding_up(size.height - pass.y, pass.y_step);
    if (row_count == 0) continue;
    run_band_pipeline(
        row_count, size.width, [&](const Band& band) { indices->read_bytes(band.get_bytes()); },
        [&](const Band& band) { builder.write_band(band, pass); });
  }
  return std::move(builder).build_image();
}

ImageView<uint8_t> get_channel_view(MultiChannelImage& image, size_t channel) {
  return std::get<Image<uint8_t>>(image.channels[channel]).get_view();
}

/// Returns a copy of `canvas` with `pixels` drawn in the frame's area or, if `pixels` is unset, with that area
/// transparent.
MultiChannelImage composite_gif_frame(MultiChannelImage canvas, const Frame& frame,
                                      std::optional<MultiChannelImage> pixels) {
  const Size size = canvas.get_size();
  MultiChannelImage result{{}, canvas.is_rgb, BitMask(get_cpu_backend(), size)};
  for (size_t c = 0; c < canvas.channels.size(); ++c) {
    result.channels.emplace_back(Image<uint8_t>(get_cpu_backend(), size));
    std::copy_n(get_channel_view(canvas, c).data, size.get_padded_pixel_count(), get_channel_view(result, c).data);
  }
  const ConstBitMaskView was_valid = canvas.valid.get_view();
  const BitMaskView valid = result.valid.get_view();
  for (size_t i = 0; i < size.get_word_count(); ++i) {
    valid.data[i] = was_valid ? was_valid.data[i] : size.get_in_bounds_bits(int(i % size.get_words_per_row()));
  }

  const ConstBitMaskView opaque = pixels ? pixels->valid.get_view() : BitMaskView{};
  for (int y = 0; y < frame.encoding.size.height; ++y) {
    for (int x = 0; x < frame.encoding.size.width; ++x) {
      if (!opaque.is_valid_pixel(x, y)) continue;
      const int column = frame.left + x;
      const uint64_t bit = uint64_t{1} << column % word_bits;
      uint64_t& word = valid.get_row(frame.top + y)[column / word_bits];
      word = pixels ? word | bit : word & ~bit;
      for (size_t c = 0; c < result.channels.size(); ++c) {
        get_channel_view(result, c)(column, frame.top + y) = pixels ? get_channel_view(*pixels, c)(x, y) : 0;
      }
    }
  }
  return result;
}

/// Each animation frame, composited over the preceding frames, is one plane.
/// Used instead of giflib because it is 3.0 times as fast (bench_codecs, palette.gif).
class GifDecoder final : public Decoder {
 public:
  explicit GifDecoder(const InputFile& file) {
    FileStream stream(file, 6);
    Size size{read_word(stream), read_word(stream)};
    read_frames(stream);
    if (frames_.empty()) throw_truncated_file();

    if (std::ranges::all_of(frames_, &Encoding::has_display_palette, &Frame::encoding)) {
      for (Frame& frame : frames_) frame.encoding.use_palette_indices();
    }
    const bool has_colour =
        std::ranges::any_of(frames_, [](const Frame& frame) { return frame.encoding.is_rgb_output(); });
    for (Frame& frame : frames_) {
      if (has_colour) frame.encoding.colour = ColourModel::palette;
      size.width = std::max(size.width, frame.left + frame.encoding.size.width);
      size.height = std::max(size.height, frame.top + frame.encoding.size.height);
    }
    Encoding canvas = frames_.front().encoding;
    canvas.set_size(size.width, size.height);
    check_canvas_size(size, file.get_size());
    info_ = make_image_info("GIF", canvas);
    info_.frame_count = int(frames_.size());
  }

  MultiChannelImage read_plane(const InputFile& file, int plane) const override {
    CompositionState composition = get_cached_composition(plane);
    MultiChannelImage composited;
    while (composition.next_frame <= plane) {
      const Frame& frame = frames_[composition.next_frame++];
      composited = decode_gif_frame(file, frame);
      if (composited.get_size() != info_.size || (composited.valid && composition.canvas)) {
        composited =
            composite_gif_frame(composition.canvas ? *composition.canvas : make_blank_canvas(), frame, composited);
      }
      if (composition.next_frame == info_.frame_count) return composited;
      if (frame.disposal == Disposal::clear) {
        composition.canvas = composite_gif_frame(composited, frame, {});
      } else if (frame.disposal != Disposal::restore) {
        composition.canvas = composited;
      }
    }
    const std::scoped_lock lock(mutex_);
    composition_ = std::move(composition);
    return composited;
  }

 private:
  /// Cached between reads, so that sequential access decodes each frame once.
  struct CompositionState {
    int next_frame = 0;
    std::optional<MultiChannelImage> canvas;
  };

  CompositionState get_cached_composition(int plane) const {
    const std::scoped_lock lock(mutex_);
    return composition_.next_frame <= plane ? composition_ : CompositionState{};
  }

  MultiChannelImage make_blank_canvas() const {
    const AnyImage black = Image<uint8_t>::make_zeros(get_cpu_backend(), info_.size);
    return {std::vector(info_.get_channel_count(), black), info_.is_rgb,
            BitMask::make_zeros(get_cpu_backend(), info_.size)};
  }

  void read_frames(FileStream& stream) {
    const uint8_t screen_flags = stream.read_byte();
    stream.skip_bytes(2);
    const std::vector<PaletteEntry> global_palette = read_palette(stream, screen_flags, {});
    std::array<uint8_t, 4> control{};
    for (uint8_t kind = stream.read_byte(); kind != ';'; kind = stream.read_byte()) {
      if (kind == '!') {
        const bool is_control = stream.read_byte() == 0xF9;
        SubBlockStream extension(stream);
        if (is_control) extension.read_bytes(control);
        extension.skip_to_terminator();
      } else if (kind == ',') {
        frames_.push_back(read_frame(stream, global_palette, std::exchange(control, {})));
        // Some writers omit the trailer byte.
        if (stream.peek_bytes().empty()) return;
      } else if (kind != 0) {
        throw_corrupt_file("it has a block of an unknown kind");
      }
    }
  }

  static Frame read_frame(FileStream& stream, const std::vector<PaletteEntry>& global_palette,
                          std::array<uint8_t, 4> control) {
    Frame frame;
    frame.left = read_word(stream);
    frame.top = read_word(stream);
    const int width = read_word(stream);
    frame.encoding.set_size(width, read_word(stream));
    const uint8_t flags = stream.read_byte();
    frame.is_interlaced = (flags & 0x40) != 0;
    frame.disposal = Disposal(control[0] >> 2 & 3);

    std::vector<PaletteEntry> palette = read_palette(stream, flags, global_palette);
    if (palette.empty()) throw_corrupt_file("it has no palette");
    if ((control[0] & 1) != 0) {
      palette.resize(256);
      palette[control[3]].is_transparent = true;
    }
    frame.encoding.set_palette(std::move(palette));
    frame.data_offset = stream.get_position();
    stream.skip_bytes(1);
    SubBlockStream(stream).skip_to_terminator();
    return frame;
  }

  std::vector<Frame> frames_;
  mutable std::mutex mutex_;
  mutable CompositionState composition_;
};

}  // namespace

std::unique_ptr<Decoder> open_gif(const InputFile& file) { return std::make_unique<GifDecoder>(file); }

}  // namespace limen
