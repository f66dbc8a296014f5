#include "bench/io/library_codecs.hpp"

#include <gif_lib.h>
#include <png.h>
#include <spng.h>
#include <zlib.h>

#include "app/io/pixels/image_builder.hpp"
#include "app/io/stream/byte_stream.hpp"
#include "app/io/tiff/tiff_page.hpp"

namespace limen::bench {
namespace {

using SpngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check_spng_status(int status) {
  if (status != SPNG_OK && status != SPNG_EOI) throw Error(spng_strerror(status));
}

/// `Entry` is any struct that starts with 8-bit red, green and blue.
template <class Entry>
void set_palette(Encoding& encoding, const Entry* entries, int entry_count) {
  std::vector<PaletteEntry> palette;
  for (const Entry& entry : std::span(entries, entry_count)) {
    const auto* const rgb = reinterpret_cast<const uint8_t*>(&entry);
    palette.push_back({{rgb[0], rgb[1], rgb[2]}});
  }
  encoding.set_palette(std::move(palette));
  if (encoding.has_display_palette()) encoding.use_palette_indices();
}

Encoding make_png_encoding(uint32_t width, uint32_t height, int bits, int samples) {
  Encoding encoding;
  encoding.set_size(width, height);
  encoding.sample = {bits, SampleKind::unsigned_integer, std::endian::big};
  encoding.set_default_sample_layout(samples);
  return encoding;
}

/// `passes` are those of an interlaced GIF, or empty.
MultiChannelImage build_picture(const Encoding& encoding, const std::function<void(uint8_t* row)>& read_row,
                                std::vector<BlockPlacement> passes = {}) {
  ImageBuilder builder(encoding);
  const auto read_band = [&](const Band& band) {
    for (int y = 0; y < band.row_count; ++y) read_row(band.get_row(y));
  };
  if (passes.empty()) passes.emplace_back();
  for (BlockPlacement& pass : passes) {
    pass.width = encoding.size.width;
    const int row_count = divide_rounding_up(encoding.size.height - pass.y, pass.y_step);
    if (row_count == 0) continue;
    run_band_pipeline(row_count, encoding.get_row_byte_count(pass.width), read_band,
                      [&](const Band& band) { builder.write_band(band, pass); });
  }
  return std::move(builder).build_image();
}

/// libtiff returns samples in the native byte order, whatever the file's order and predictor.
Encoding get_libtiff_encoding(const TiffPage& page) {
  Encoding encoding = page.encoding;
  if (encoding.sample.bits % 8 == 0) encoding.sample.byte_order = std::endian::native;
  return encoding;
}

}  // namespace

MultiChannelImage read_with_giflib(const InputFile& file) {
  FileStream stream(file);
  const auto read_bytes = [](GifFileType* gif, GifByteType* bytes, int count) {
    static_cast<FileStream*>(gif->UserData)->read_bytes({bytes, size_t(count)});
    return count;
  };
  const auto close_gif = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close_gif)> gif(DGifOpen(&stream, read_bytes, nullptr));
  if (!gif) throw Error("giflib cannot open the file");
  const auto check_status = [&](int status) {
    if (status != GIF_OK) throw Error(GifErrorString(gif->Error));
  };
  GifRecordType record{};
  for (check_status(DGifGetRecordType(gif.get(), &record)); record == EXTENSION_RECORD_TYPE;
       check_status(DGifGetRecordType(gif.get(), &record))) {
    int code = 0;
    GifByteType* block = nullptr;
    check_status(DGifGetExtension(gif.get(), &code, &block));
    while (block) check_status(DGifGetExtensionNext(gif.get(), &block));
  }
  check_status(DGifGetImageDesc(gif.get()));
  Encoding encoding;
  encoding.set_size(gif->Image.Width, gif->Image.Height);
  const ColorMapObject* const colours = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
  if (!colours) throw Error("the GIF has no palette");
  set_palette(encoding, colours->Colors, colours->ColorCount);
  const int width = encoding.size.width;
  std::vector<BlockPlacement> passes;
  if (gif->Image.Interlace)
    passes = {{.y = 0, .y_step = 8}, {.y = 4, .y_step = 8}, {.y = 2, .y_step = 4}, {.y = 1, .y_step = 2}};
  return build_picture(encoding, [&](uint8_t* row) { check_status(DGifGetLine(gif.get(), row, width)); }, passes);
}

// Without a setjmp() buffer, an error in libpng aborts the benchmark with its message.
MultiChannelImage read_with_libpng(const InputFile& file) {
  FileStream stream(file);
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &stream, [](png_structp reader, uint8_t* bytes, size_t count) {
    static_cast<FileStream*>(png_get_io_ptr(reader))->read_bytes({bytes, count});
  });
  png_read_info(png, info);
  Encoding encoding = make_png_encoding(png_get_image_width(png, info), png_get_image_height(png, info),
                                        png_get_bit_depth(png, info), png_get_channels(png, info));
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
    png_colorp entries = nullptr;
    int entry_count = 0;
    png_get_PLTE(png, info, &entries, &entry_count);
    set_palette(encoding, entries, entry_count);
  }
  MultiChannelImage image = build_picture(encoding, [&](uint8_t* row) { png_read_row(png, row, nullptr); });
  png_destroy_read_struct(&png, &info, nullptr);
  return image;
}

MultiChannelImage read_with_libspng(const InputFile& file) {
  FileStream stream(file);
  const SpngContext context(spng_ctx_new(0), spng_ctx_free);
  const auto read_bytes = [](spng_ctx*, void* source, void* bytes, size_t count) {
    static_cast<FileStream*>(source)->read_bytes({static_cast<uint8_t*>(bytes), count});
    return 0;
  };
  check_spng_status(spng_set_png_stream(context.get(), read_bytes, &stream));
  spng_ihdr header{};
  check_spng_status(spng_get_ihdr(context.get(), &header));
  const bool is_indexed = header.color_type == SPNG_COLOR_TYPE_INDEXED;
  Encoding encoding = make_png_encoding(header.width, header.height, header.bit_depth,
                                        is_indexed ? 1 : 1 + (header.color_type & 2) + header.color_type / 4);
  if (is_indexed) {
    spng_plte palette{};
    check_spng_status(spng_get_plte(context.get(), &palette));
    set_palette(encoding, palette.entries, int(palette.n_entries));
  }
  check_spng_status(spng_decode_image(context.get(), nullptr, 0, SPNG_FMT_RAW, SPNG_DECODE_PROGRESSIVE));
  const size_t row_bytes = encoding.get_row_byte_count(encoding.size.width);
  return build_picture(encoding,
                       [&](uint8_t* row) { check_spng_status(spng_decode_row(context.get(), row, row_bytes)); });
}

MultiChannelImage read_with_libtiff(const InputFile& file) {
  TiffHandle tiff(file);
  if (TIFFReadDirectory(tiff.get_handle()) == 0) tiff.throw_last_error();
  const TiffPage page(tiff, {});
  const Size size = page.encoding.size;
  const size_t stride = page.get_block_stride();
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(stride * page.block_size.height + Band::padding_bytes);
  const auto read_block = page.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  ImageBuilder builder(get_libtiff_encoding(page));
  for (int index = 0; index < page.get_blocks_per_sample(); ++index) {
    if (read_block(tiff.get_handle(), index, buffer.get(), -1) < 0) tiff.throw_last_error();
    const int x = index % page.get_block_column_count() * page.block_size.width;
    const int y = index / page.get_block_column_count() * page.block_size.height;
    builder.write_band({buffer.get(), stride, 0, std::min(page.block_size.height, size.height - y)},
                       {x, y, std::min(page.block_size.width, size.width - x)});
  }
  return std::move(builder).build_image();
}

MultiChannelImage read_with_libtiff_scanlines(const InputFile& file) {
  TiffHandle tiff(file);
  if (TIFFReadDirectory(tiff.get_handle()) == 0) tiff.throw_last_error();
  if (TIFFIsTiled(tiff.get_handle()) != 0) return {};
  uint32_t y = 0;
  return build_picture(get_libtiff_encoding(TiffPage(tiff, {})), [&](uint8_t* row) {
    if (TIFFReadScanline(tiff.get_handle(), row, y++, 0) < 0) tiff.throw_last_error();
  });
}

// The PNG writers use the filter of Limen's writer and zlib's fastest compressing strategy.
void write_with_libpng(OutputFile& file, const Raster& raster) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto write_bytes = [](png_structp writer, uint8_t* bytes, size_t count) {
    static_cast<OutputFile*>(png_get_io_ptr(writer))->write_bytes(std::span(bytes, count));
  };
  png_set_write_fn(png, &file, write_bytes, [](png_structp) {});
  png_set_compression_buffer_size(png, 256 << 10);
  png_set_compression_level(png, 1);
  png_set_compression_strategy(png, Z_RLE);
  png_set_filter(png, 0, PNG_FILTER_UP);
  png_set_IHDR(png, info, raster.size.width, raster.size.height, raster.bits_per_sample,
               raster.samples_per_pixel == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
  png_write_info(png, info);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  std::vector<uint8_t> row(raster.get_row_byte_count());
  for (int y = 0; y < raster.size.height; ++y) {
    raster.fill_row(y, row.data());
    png_write_row(png, row.data());
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
}

void write_with_libspng(OutputFile& file, const Raster& raster) {
  const SpngContext context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  const auto write_bytes = [](spng_ctx*, void* target, void* bytes, size_t count) {
    static_cast<OutputFile*>(target)->write_bytes(std::span(static_cast<uint8_t*>(bytes), count));
    return 0;
  };
  check_spng_status(spng_set_png_stream(context.get(), write_bytes, &file));
  check_spng_status(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
  check_spng_status(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
  check_spng_status(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  spng_ihdr header{};
  header.width = raster.size.width;
  header.height = raster.size.height;
  header.bit_depth = raster.bits_per_sample;
  header.color_type = raster.samples_per_pixel == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_GRAYSCALE;
  check_spng_status(spng_set_ihdr(context.get(), &header));
  check_spng_status(
      spng_encode_image(context.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  std::vector<uint8_t> row(raster.get_row_byte_count());
  for (int y = 0; y < raster.size.height; ++y) {
    raster.fill_row(y, row.data());
    check_spng_status(spng_encode_row(context.get(), row.data(), row.size()));
  }
}

void write_with_libtiff(OutputFile& file, const Raster& raster) {
  TiffHandle tiff(file.get_descriptor(), false);
  const size_t stride = raster.get_row_byte_count();
  const int strip_height = std::min(raster.size.height, compute_band_height(stride));
  const std::initializer_list<std::pair<uint32_t, int>> tags{
      {TIFFTAG_IMAGEWIDTH, raster.size.width},
      {TIFFTAG_IMAGELENGTH, raster.size.height},
      {TIFFTAG_BITSPERSAMPLE, raster.bits_per_sample},
      {TIFFTAG_SAMPLESPERPIXEL, raster.samples_per_pixel},
      {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
      {TIFFTAG_PHOTOMETRIC, raster.samples_per_pixel == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
      {TIFFTAG_ROWSPERSTRIP, strip_height},
      {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
      {TIFFTAG_ZIPQUALITY, 1}};
  for (const auto& [tag, value] : tags) TIFFSetField(tiff.get_handle(), tag, value);
  std::vector<uint8_t> strip(stride * strip_height);
  for (int top = 0; top < raster.size.height; top += strip_height) {
    const int row_count = std::min(strip_height, raster.size.height - top);
    for (int y = 0; y < row_count; ++y) raster.fill_row(top + y, &strip[y * stride]);
    if (TIFFWriteEncodedStrip(tiff.get_handle(), top / strip_height, strip.data(), tmsize_t(row_count * stride)) < 0) {
      tiff.throw_last_error();
    }
  }
  if (TIFFWriteDirectory(tiff.get_handle()) == 0) tiff.throw_last_error();
}

}  // namespace limen::bench
