#include "app/io/tiff/tiff_page.hpp"

#include <format>

#include "app/base/text.hpp"
#include "app/io/exif.hpp"

namespace limen {
namespace {

/// A tile side that exceeds both this limit and twice the image side is rejected, because it would only waste memory.
constexpr uint32_t max_oversized_tile_side = 8192;

bool is_log_luv(int photometric) { return photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV; }

}  // namespace

TiffPage::TiffPage(const TiffHandle& tiff, PageOptions options)
    : compression(tiff.get_tag<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
      is_tiled(TIFFIsTiled(tiff.get_handle()) != 0),
      is_byte_swapped(TIFFIsByteSwapped(tiff.get_handle()) != 0) {
  encoding.set_size(tiff.get_tag<uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.get_tag<uint32_t>(TIFFTAG_IMAGELENGTH));
  encoding.orientation = std::clamp<int>(tiff.get_tag<uint16_t>(TIFFTAG_ORIENTATION), 1, 8);
  encoding.no_data = parse_leading_number(tiff.get_text_tag(TIFFTAG_GDAL_NODATA));
  if (tiff.get_tag<uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) throw_unsupported_feature("a TIFF volume (the ImageDepth tag)");
  if (TIFFIsCODECConfigured(compression) == 0) {
    const TIFFCodec* codec = TIFFFindCODEC(compression);
    throw_unsupported_feature(std::format("TIFF compression {}", codec ? codec->name : std::to_string(compression)));
  }
  read_samples(tiff);
  read_colour(tiff, options);
  read_blocks(tiff);
  if (decode_path == DecodePath::libtiff_rgba) return;
  if (!options.has_independent_samples) read_alpha(tiff);
  select_stream_decoding(tiff);
}

void TiffPage::read_samples(const TiffHandle& tiff) {
  SampleFormat& sample = encoding.sample;
  sample.bits = tiff.get_tag<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  encoding.samples_per_pixel = tiff.get_tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  is_planar = encoding.samples_per_pixel > 1 && tiff.get_tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  switch (tiff.get_tag<uint16_t>(TIFFTAG_SAMPLEFORMAT)) {
    case SAMPLEFORMAT_INT: sample.kind = SampleKind::signed_integer; break;
    case SAMPLEFORMAT_IEEEFP: sample.kind = SampleKind::floating_point; break;
    case SAMPLEFORMAT_COMPLEXINT:
    case SAMPLEFORMAT_COMPLEXIEEEFP: throw_unsupported_feature("a TIFF of complex numbers");
    default: break;
  }
  const bool is_float_width = sample.bits == 16 || sample.bits == 24 || sample.bits == 32 || sample.bits == 64;
  if (sample.bits < 1 || sample.bits > 64 || (sample.kind == SampleKind::floating_point && !is_float_width)) {
    throw_unsupported_feature(std::format("a TIFF of {}-bit samples", sample.bits));
  }
  // libtiff byte-swaps only 16, 24, 32 and 64-bit samples; other widths are an MSB-first bit stream.
  if (!is_float_width) sample.byte_order = std::endian::big;
}

void TiffPage::read_colour(const TiffHandle& tiff, PageOptions options) {
  const int sample_count = encoding.samples_per_pixel;
  const bool is_fax = compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4;
  photometric = tiff.get_tag<uint16_t>(TIFFTAG_PHOTOMETRIC, is_fax              ? PHOTOMETRIC_MINISWHITE
                                                            : sample_count == 3 ? PHOTOMETRIC_RGB
                                                                                : PHOTOMETRIC_MINISBLACK);
  switch (photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MASK:
    case PHOTOMETRIC_CFA: return;
    case PHOTOMETRIC_MINISWHITE:
      if (!options.ignores_white_is_zero) encoding.colour = ColourModel::white_is_zero;
      return;
    case PHOTOMETRIC_PALETTE:
      if (!options.ignores_palette) read_palette(tiff);
      return;
    case PHOTOMETRIC_RGB:
      if (sample_count >= 3 && !options.has_independent_samples) encoding.colour = ColourModel::rgb;
      return;
    case PHOTOMETRIC_SEPARATED:
      if (sample_count >= 4 && tiff.get_tag<uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK) {
        encoding.colour = ColourModel::cmyk;
      }
      return;
    case PHOTOMETRIC_YCBCR:
      if (sample_count < 3) return;
      encoding.colour = ColourModel::rgb;
      if (compression != COMPRESSION_JPEG || is_planar) select_rgba_decoding(tiff);
      return;
    case PHOTOMETRIC_CIELAB:
      if (sample_count < 3) return;
      if (encoding.sample.bits != 8 && encoding.sample.bits != 16) break;
      // Some writers tag the samples as signed, although only a* and b* are.
      encoding.sample.kind = SampleKind::unsigned_integer;
      encoding.colour = ColourModel::lab;
      return;
    case PHOTOMETRIC_LOGL:
    case PHOTOMETRIC_LOGLUV:
      if (compression != COMPRESSION_SGILOG && compression != COMPRESSION_SGILOG24) break;
      encoding.sample = {32, SampleKind::floating_point};
      if (sample_count >= 3) encoding.colour = ColourModel::xyz;
      return;
    default: break;
  }
  throw_unsupported_feature(std::format("TIFF colour space {}", photometric));
}

void TiffPage::read_palette(const TiffHandle& tiff) {
  const int bits = encoding.sample.bits;
  const uint16_t* red = nullptr;
  const uint16_t* green = nullptr;
  const uint16_t* blue = nullptr;
  if (encoding.sample.get_bytes_per_pixel() > 2)
    throw_unsupported_feature("a palette with signed, float or very wide indices");
  if (TIFFGetField(tiff.get_handle(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
    throw_corrupt_file("it has no palette");
  std::vector<PaletteEntry> palette(size_t{1} << bits);
  uint16_t max_component = 0;
  for (size_t i = 0; i < palette.size(); ++i) {
    palette[i].rgb = {red[i], green[i], blue[i]};
    max_component = std::max({max_component, red[i], green[i], blue[i]});
  }
  // Colours have 16 bits, but some writers store 8.
  if (bits <= 8 && max_component > 255) {
    for (PaletteEntry& entry : palette) {
      for (uint16_t& value : entry.rgb) value >>= 8;
    }
  }
  encoding.set_palette(std::move(palette));
  if (encoding.has_display_palette()) encoding.use_palette_indices();
}

void TiffPage::read_alpha(const TiffHandle& tiff) {
  uint16_t count = 0;
  const uint16_t* kinds = nullptr;
  TIFFGetField(tiff.get_handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  for (int i = 0; i < count && !encoding.alpha_index; ++i) {
    const int sample = encoding.samples_per_pixel - count + i;
    if (kinds[i] != EXTRASAMPLE_UNSPECIFIED && sample >= encoding.get_colour_sample_count())
      encoding.alpha_index = sample;
  }
}

void TiffPage::read_blocks(const TiffHandle& tiff) {
  const Size size = encoding.size;
  const uint32_t width = is_tiled ? tiff.get_tag<uint32_t>(TIFFTAG_TILEWIDTH) : size.width;
  const uint32_t height = is_tiled ? tiff.get_tag<uint32_t>(TIFFTAG_TILELENGTH)
                                   : std::min<uint32_t>(tiff.get_tag<uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height);
  const auto is_valid_side = [](uint32_t side, int image_side) {
    return side > 0 && side <= std::max(2U * image_side, max_oversized_tile_side);
  };
  if (!is_valid_side(width, size.width) || !is_valid_side(height, size.height) ||
      divide_rounding_up<uint64_t>(size.width, width) * divide_rounding_up<uint64_t>(size.height, height) *
              encoding.samples_per_pixel >
          INT32_MAX) {
    throw_corrupt_file(std::format("its strips or tiles are {} x {}", width, height));
  }
  block_size = {int(width), int(height)};
}

void TiffPage::select_rgba_decoding(const TiffHandle& tiff) {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(tiff.get_handle(), reason.data()) == 0)
    throw_unsupported_feature(std::format("this TIFF ({})", reason.data()));
  decode_path = DecodePath::libtiff_rgba;
  is_planar = false;
  encoding.colour = ColourModel::rgb;
  encoding.sample = {};
  encoding.samples_per_pixel = 4;
  encoding.sample_order = std::endian::native == std::endian::little ? std::vector{0, 1, 2} : std::vector{3, 2, 1};
}

void TiffPage::select_stream_decoding(const TiffHandle& tiff) {
  const bool supports_predictor =
      compression == COMPRESSION_LZW || compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
  if (!supports_predictor && compression != COMPRESSION_NONE) return;
  if (tiff.get_tag<uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB) return;

  SampleFormat& sample = encoding.sample;
  if (supports_predictor) predictor = tiff.get_tag<uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE);
  if (predictor == PREDICTOR_NONE) {
    if (sample.byte_order == std::endian::native && is_byte_swapped) {
      sample.byte_order = TIFFIsBigEndian(tiff.get_handle()) != 0 ? std::endian::big : std::endian::little;
    }
  } else if (predictor == PREDICTOR_FLOATINGPOINT && sample.bits % 8 == 0) {
    sample.byte_order = std::endian::big;
  } else if (predictor != PREDICTOR_HORIZONTAL || sample.bits < 8 || !std::has_single_bit(unsigned(sample.bits))) {
    throw_unsupported_feature(std::format("TIFF predictor {} on {}-bit samples", predictor, sample.bits));
  }
  decode_path = DecodePath::streams;
}

void TiffPage::configure_handle(const TiffHandle& tiff) const {
  if (is_log_luv(photometric)) TIFFSetField(tiff.get_handle(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
  if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && decode_path == DecodePath::libtiff) {
    TIFFSetField(tiff.get_handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
}

ImageInfo TiffPage::make_page_info(const TiffHandle& tiff) const {
  ImageInfo info =
      limen::make_image_info(TIFFIsBigTIFF(tiff.get_handle()) != 0 ? "BigTIFF" : "TIFF", encoding, read_dpi(tiff));
  info.bits_per_sample = is_log_luv(photometric) ? info.bits_per_sample : tiff.get_tag<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  if (photometric == PHOTOMETRIC_YCBCR) info.colour_model = "YCbCr";
  if (is_log_luv(photometric)) info.colour_model = "LogLuv";
  return info;
}

std::optional<Dpi> read_dpi(const TiffHandle& tiff) {
  return convert_resolution_tags_to_dpi(tiff.get_tag<float>(TIFFTAG_XRESOLUTION),
                                        tiff.get_tag<float>(TIFFTAG_YRESOLUTION),
                                        tiff.get_tag<uint16_t>(TIFFTAG_RESOLUTIONUNIT));
}

}  // namespace limen
