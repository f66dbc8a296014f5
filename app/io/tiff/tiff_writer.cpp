#include "app/io/tiff/tiff_writer.hpp"

#include <algorithm>

#include "app/io/stream/deflate.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {

void TiffWriter::set_tag(uint32_t tag, auto value) {
  if (TIFFSetField(tiff_.get_handle(), tag, value) == 0) tiff_.throw_last_error();
}

// The margin below 4 GiB is for directories and for data that grows when compressed.
TiffWriter::TiffWriter(OutputFile& file, uint64_t uncompressed_bytes, const std::string& software)
    : tiff_(file.get_descriptor(), uncompressed_bytes > 4'000'000'000) {
  if (!software.empty()) set_tag(TIFFTAG_SOFTWARE, software.c_str());
}

void TiffWriter::set_layout(const Raster& raster) {
  set_tag(TIFFTAG_IMAGEWIDTH, raster.size.width);
  set_tag(TIFFTAG_IMAGELENGTH, raster.size.height);
  set_tag(TIFFTAG_BITSPERSAMPLE, raster.bits_per_sample);
  set_tag(TIFFTAG_SAMPLESPERPIXEL, raster.samples_per_pixel);
  const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (raster.has_alpha() && TIFFSetField(tiff_.get_handle(), TIFFTAG_EXTRASAMPLES, 1, &alpha) == 0)
    tiff_.throw_last_error();
  set_tag(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (raster.kind == SampleKind::floating_point) set_tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
}

void TiffWriter::set_no_data(double value) {
  // libtiff 4.5 does not define GDAL's tag, and resets custom tag definitions for each directory.
  static std::string name = "GDALNoDataValue";
  const TIFFFieldInfo field{TIFFTAG_GDAL_NODATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0,
                            name.data()};
  if (!TIFFFindField(tiff_.get_handle(), TIFFTAG_GDAL_NODATA, TIFF_ANY))
    TIFFMergeFieldInfo(tiff_.get_handle(), &field, 1);
  set_tag(TIFFTAG_GDAL_NODATA, format_number(value).c_str());
}

void TiffWriter::add_page(const Raster& raster, const TiffScale& scale) {
  set_layout(raster);
  if (raster.no_data) set_no_data(*raster.no_data);
  // The mask is a SubIFD, so that readers without mask support do not treat it as a page.
  const uint64_t mask_offset = 0;
  if (raster.fill_validity_row && TIFFSetField(tiff_.get_handle(), TIFFTAG_SUBIFD, 1, &mask_offset) == 0)
    tiff_.throw_last_error();
  if (!scale.description.empty()) set_tag(TIFFTAG_IMAGEDESCRIPTION, scale.description.c_str());
  if (scale.resolution) {
    set_tag(TIFFTAG_XRESOLUTION, scale.resolution->x);
    set_tag(TIFFTAG_YRESOLUTION, scale.resolution->y);
    set_tag(TIFFTAG_RESOLUTIONUNIT, scale.is_per_inch ? RESUNIT_INCH : RESUNIT_NONE);
  }
  raster.bits_per_sample == 1
      ? write_group_4(raster)
      : write_deflate_strips(raster, raster.is_rgb() ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  if (TIFFWriteDirectory(tiff_.get_handle()) == 0) tiff_.throw_last_error();
  if (raster.fill_validity_row) write_mask(raster);
}

void TiffWriter::write_mask(const Raster& raster) {
  const Raster mask{.size = raster.size, .fill_row = raster.fill_validity_row};
  set_tag(TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
  set_layout(mask);
  write_deflate_strips(mask, PHOTOMETRIC_MASK);
  if (TIFFWriteDirectory(tiff_.get_handle()) == 0) tiff_.throw_last_error();
}

void TiffWriter::write_group_4(const Raster& raster) {
  // One strip with white as zero is what fax, PDF and OCR tools expect.
  set_tag(TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
  set_tag(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
  set_tag(TIFFTAG_ROWSPERSTRIP, raster.size.height);
  std::vector<uint8_t> row(raster.get_row_byte_count());
  for (int y = 0; y < raster.size.height; ++y) {
    raster.fill_row(y, row.data());
    std::ranges::transform(row, row.begin(), std::bit_not<uint8_t>());
    if (TIFFWriteScanline(tiff_.get_handle(), row.data(), y, 0) < 0) tiff_.throw_last_error();
  }
}

// Used instead of libtiff's encoder because it is 1.7 to 5.8 times as fast on one thread (bench_codecs --write).
void TiffWriter::write_deflate_strips(const Raster& raster, int photometric) {
  set_tag(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set_tag(TIFFTAG_PHOTOMETRIC, photometric);
  set_tag(TIFFTAG_ROWSPERSTRIP, std::min(raster.size.height, compute_band_height(raster.get_row_byte_count())));
  const auto fill_band = [&](const Band& band) {
    for (int y = 0; y < band.row_count; ++y) raster.fill_row(band.y + y, band.get_row(y));
  };
  uint32_t strip = 0;
  const auto write_strip = [&](const CompressedBand& band) {
    auto* const bytes = const_cast<uint8_t*>(band.bytes.data());
    if (TIFFWriteRawStrip(tiff_.get_handle(), strip++, bytes, std::ssize(band.bytes)) < 0) tiff_.throw_last_error();
  };
  deflate_rows(raster.size.height, raster.get_row_byte_count(), Framing::separate, fill_band, write_strip);
}

}  // namespace limen
