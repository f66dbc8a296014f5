#include "app/io/pixels/encoding.hpp"

#include <algorithm>
#include <format>

#include "app/io/stream/input_file.hpp"
#include "app/io/units.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {
namespace {

std::string_view get_colour_model_name(ColourModel colour) {
  switch (colour) {
    case ColourModel::gray: return "gray";
    case ColourModel::white_is_zero: return "gray, white is zero";
    case ColourModel::palette: return "palette";
    case ColourModel::gray_palette: return "gray palette";
    case ColourModel::rgb: return "RGB";
    case ColourModel::cmyk:
    case ColourModel::inverted_cmyk: return "CMYK";
    case ColourModel::lab: return "Lab";
    case ColourModel::xyz: return "XYZ";
  }
  return {};
}

}  // namespace

void Encoding::set_size(uint64_t width, uint64_t height) {
  if (width == 0 || height == 0) throw_corrupt_file(std::format("its size is {} x {}", width, height));
  if (std::max(width, height) > max_side || width * height > max_pixels) {
    throw Error(std::format("{} x {} pixels is past the limit of {} a side and {} gigapixels a plane", width, height,
                            max_side, max_pixels / 1'000'000'000));
  }
  size = {int(width), int(height)};
}

void Encoding::set_palette(std::vector<PaletteEntry> entries) {
  palette = std::move(entries);
  const auto is_gray = [](const PaletteEntry& entry) { return std::ranges::count(entry.rgb, entry.rgb[0]) == 3; };
  colour = std::ranges::all_of(palette, is_gray) ? ColourModel::gray_palette : ColourModel::palette;
}

bool Encoding::has_display_palette() const {
  // A shorter palette is more likely a set of distinct colours than a ramp.
  constexpr size_t min_ramp_length = 16;
  const size_t index_count = size_t{1} << sample.bits;
  const size_t length = std::min(palette.size(), index_count);
  if (length < min_ramp_length) return false;
  const std::array<uint16_t, 3> last = palette[length - 1].rgb;
  const size_t dominant_component = std::ranges::max_element(last) - last.begin();
  const double tolerance = sample.bits > 8 ? 384 : 1.5;
  if (last.at(dominant_component) <= tolerance || std::ranges::max(palette[0].rgb) > 0) return false;

  bool is_linear = true;
  for (size_t i = 1; i < length; ++i) {
    const std::array<uint16_t, 3>& rgb = palette[i].rgb;
    if (rgb.at(dominant_component) < palette[i - 1].rgb.at(dominant_component)) return false;
    const double fraction = double(rgb.at(dominant_component)) / last.at(dominant_component);
    for (size_t c = 0; c < rgb.size(); ++c) {
      if (std::abs(rgb.at(c) - fraction * last.at(c)) > tolerance) return false;
    }
    is_linear &= std::abs(rgb.at(dominant_component) - last.at(dominant_component) * double(i) / double(length - 1)) <=
                 tolerance;
  }
  // An optimiser's sorted list of the colours in use is monotonic too, and its indices are not data.
  const bool is_complete = length == index_count;
  return colour == ColourModel::gray_palette ? is_complete && is_linear : is_complete || is_linear;
}

void Encoding::use_palette_indices() {
  // Like other samples of fewer than 8 bits, the indices are scaled to 0..255.
  const size_t max_index = (size_t{1} << sample.bits) - 1;
  palette.resize(std::min(palette.size(), max_index + 1));
  for (size_t i = 0; i < palette.size(); ++i) {
    palette[i].rgb.fill(uint16_t(sample.bits < 8 ? (i * 255 + max_index / 2) / max_index : i));
  }
  colour = ColourModel::gray_palette;
}

void Encoding::set_default_sample_layout(int count) {
  samples_per_pixel = count;
  colour = count >= 3 ? ColourModel::rgb : ColourModel::gray;
  if (count % 2 == 0) alpha_index = count - 1;
}

bool Encoding::has_transparent_entry() const { return std::ranges::any_of(palette, &PaletteEntry::is_transparent); }

int Encoding::get_colour_sample_count() const {
  if (colour == ColourModel::cmyk || colour == ColourModel::inverted_cmyk) return 4;
  return colour == ColourModel::rgb || colour == ColourModel::lab || colour == ColourModel::xyz ? 3 : 1;
}

int Encoding::get_channel_count() const {
  const int used_sample_count = sample_order.empty() ? samples_per_pixel : int(sample_order.size());
  return (is_rgb_output() ? 3 : 1) + used_sample_count - get_colour_sample_count() - (alpha_index ? 1 : 0);
}

void Encoding::check_memory(size_t image_count) const {
  const uint64_t limit = get_cpu_backend().get_capacity();
  const int sample_bytes = sample.is_wide_integer() && sample.bits > 32 ? 8 : sample.get_bytes_per_pixel();
  const double required_bytes = double(image_count) * double(get_oriented_size().get_padded_pixel_count()) *
                                sample_bytes * std::max(samples_per_pixel, get_channel_count());
  if (required_bytes > double(limit)) {
    throw Error(std::format("a plane of {} x {} pixels needs {:.1f} GB of memory, and there are {:.1f} GB", size.width,
                            size.height, required_bytes / 1e9, double(limit) / 1e9));
  }
}

void check_canvas_size(Size canvas, uint64_t file_size) {
  // LZW reaches about 2,700 pixels per byte, and Deflate 8,300 at one bit per pixel.
  constexpr uint64_t max_pixels_per_byte = 10'000;
  constexpr uint64_t max_unchecked_area = 1 << 24;
  if (canvas.get_area() <= std::max(max_unchecked_area, max_pixels_per_byte * file_size)) return;
  throw_corrupt_file(
      std::format("its {} bytes cannot fill a canvas of {} x {} pixels", file_size, canvas.width, canvas.height));
}

ImageInfo make_image_info(std::string format, const Encoding& encoding, std::optional<Dpi> dpi) {
  encoding.check_memory();
  ImageInfo info;
  info.format = std::move(format);
  info.size = encoding.get_oriented_size();
  info.bits_per_sample = encoding.sample.bits;
  info.sample_kind = encoding.sample.kind;
  info.colour_model = get_colour_model_name(encoding.colour);
  info.has_alpha = encoding.alpha_index || !encoding.transparent_colour.empty() || encoding.has_transparent_entry();
  info.no_data = encoding.no_data;
  info.orientation = encoding.orientation;
  info.is_rgb = encoding.is_rgb_output();
  info.channel_names = make_default_channel_names(encoding.get_channel_count(), info.is_rgb);
  if (dpi && is_valid_length(dpi->x) && is_valid_length(dpi->y)) {
    info.dpi = encoding.is_transposed() ? Dpi{dpi->y, dpi->x} : *dpi;
    info.calibration = make_calibration_from_dpi(*info.dpi);
  }
  return info;
}

}  // namespace limen
