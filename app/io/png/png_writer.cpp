#include "app/io/png/png_writer.hpp"

#include <isa-l/crc.h>
#include <zlib.h>

#include <format>

#include "app/io/pixels/samples.hpp"
#include "app/io/png/png_filters.hpp"
#include "app/io/stream/deflate.hpp"
#include "app/io/units.hpp"

namespace limen {
namespace {

using ByteVector = std::vector<uint8_t>;

ByteVector encode_big_endian(std::initializer_list<uint32_t> numbers, const ByteVector& suffix = {}) {
  ByteVector bytes;
  for (const uint32_t number : numbers) {
    for (const int shift : {24, 16, 8, 0}) bytes.push_back(number >> shift);
  }
  bytes.append_range(suffix);
  return bytes;
}

void write_chunk(OutputFile& file, std::string_view type, const ByteVector& data) {
  ByteVector chunk = encode_big_endian({uint32_t(data.size())}, {type.begin(), type.end()});
  chunk.reserve(chunk.size() + data.size() + 4);
  chunk.append_range(data);
  chunk.append_range(encode_big_endian({crc32_gzip_refl(0, &chunk[4], chunk.size() - 4)}));
  file.write_bytes(chunk);
}

void write_resolution(OutputFile& file, Dpi dpi) {
  const double x = std::round(dpi.x / metres_per_inch);
  const double y = std::round(dpi.y / metres_per_inch);
  // pHYs stores integer pixels per metre. Omit it if the value would be imprecise or overflow.
  if (std::min(x, y) < 500 || std::max(x, y) > INT32_MAX) return;
  write_chunk(file, "pHYs", encode_big_endian({uint32_t(x), uint32_t(y)}, {1}));
}

/// pHYs alone would be read back as a print size, and cannot express every size.
void write_pixel_size(OutputFile& file, const PixelSize& size) {
  const std::optional<double> metres = get_metres_per_unit(size.unit);
  if (!metres) return;
  const std::string data = std::format("\1{:.15g}{}{:.15g}", size.width * *metres, '\0', size.height * *metres);
  write_chunk(file, "sCAL", {data.begin(), data.end()});
}

/// Returns `gray` with its validity mask as an alpha sample.
Raster add_alpha(const Raster& gray) {
  const auto fill_row = [gray](int y, uint8_t* row) {
    const size_t sample_size = gray.bits_per_sample / 8;
    ByteVector values(gray.get_row_byte_count());
    ByteVector validity(gray.size.width);
    gray.fill_row(y, values.data());
    gray.fill_validity_row(y, validity.data());
    for (size_t x = 0; x < validity.size(); ++x) {
      row = std::fill_n(std::copy_n(&values[x * sample_size], sample_size, row), sample_size, validity[x]);
    }
  };
  return {.size = gray.size, .bits_per_sample = gray.bits_per_sample, .samples_per_pixel = 2, .fill_row = fill_row};
}

/// Applies the Up filter to every row; it is the only filter that is as fast as a copy.
void fill_filtered_band(const Raster& raster, const Band& band) {
  const size_t length = raster.get_row_byte_count();
  ByteVector previous_row(length);
  ByteVector row(length);
  const auto load_row = [&](int y) {
    raster.fill_row(y, row.data());
    if (raster.bits_per_sample == 16) swap_bytes(reinterpret_cast<uint16_t*>(row.data()), length / 2);
  };
  if (band.y > 0) load_row(band.y - 1);
  for (int y = 0; y < band.row_count; ++y) {
    row.swap(previous_row);
    load_row(band.y + y);
    *band.get_row(y) = uint8_t(PngFilter::up);
    std::ranges::transform(row, previous_row, band.get_row(y) + 1, std::minus<uint8_t>());
  }
}

}  // namespace

// Used instead of libpng and libspng because it is 2.7 to 3.2 times as fast on one thread (bench_codecs --write).
void write_png(OutputFile& file, Raster raster, std::optional<Dpi> dpi, const PixelSize& pixel_size,
               const std::string& software) {
  if (raster.fill_validity_row) raster = add_alpha(raster);
  file.write_bytes("\x89PNG\r\n\x1A\n");
  const uint8_t colour_type = (raster.is_rgb() ? 2 : 0) + (raster.has_alpha() ? 4 : 0);
  write_chunk(file, "IHDR",
              encode_big_endian({uint32_t(raster.size.width), uint32_t(raster.size.height)},
                                {uint8_t(raster.bits_per_sample), colour_type, 0, 0, 0}));
  if (dpi) write_resolution(file, *dpi);
  write_pixel_size(file, pixel_size);
  if (raster.no_data) write_chunk(file, "tRNS", {uint8_t(int(*raster.no_data) >> 8), uint8_t(int(*raster.no_data))});
  if (!software.empty()) {
    const std::string text = std::string("Software") + '\0' + software;
    write_chunk(file, "tEXt", {text.begin(), text.end()});
  }

  // The zlib header and checksum are written as separate IDAT chunks before and after the bands.
  write_chunk(file, "IDAT", {0x78, 0x01});
  uint32_t checksum = 1;
  const auto write_band = [&](const CompressedBand& band) {
    write_chunk(file, "IDAT", band.bytes);
    checksum = adler32_combine(checksum, band.checksum, z_off_t(band.uncompressed_size));
  };
  deflate_rows(
      raster.size.height, raster.get_row_byte_count() + 1, Framing::joined,
      [&](const Band& band) { fill_filtered_band(raster, band); }, write_band);
  write_chunk(file, "IDAT", encode_big_endian({checksum}));
  write_chunk(file, "IEND", {});
}

}  // namespace limen
