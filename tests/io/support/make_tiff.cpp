#include "tests/io/support/make_tiff.hpp"

#include <bit>
#include <memory>

namespace limen::test {
namespace {

std::string encode_page_row(const PageSpec& page, const Pattern& pattern, int y, int width, int samples) {
  if (page.bits % 8 != 0) return pack_pattern_row(pattern, y, width, samples, page.bits);
  std::string row;
  for (int i = 0; i < width * samples; ++i) {
    const double value = pattern(i / samples, y, i % samples);
    // Floats of 16 and 24 bits are given as their bit patterns.
    const bool is_float = page.format == SAMPLEFORMAT_IEEEFP && page.bits >= 32;
    const uint64_t bits = !is_float         ? (value < 0 ? uint64_t(int64_t(value)) : uint64_t(value))
                          : page.bits == 32 ? std::bit_cast<uint32_t>(float(value))
                                            : std::bit_cast<uint64_t>(value);
    row += encode_little_endian(bits, page.bits / 8);
  }
  return row;
}

void set_tags(TIFF* tiff, const PageSpec& page) {
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.size.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.size.height);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, page.format);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.photometric);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, page.compression);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  if (page.predictor != PREDICTOR_NONE) TIFFSetField(tiff, TIFFTAG_PREDICTOR, page.predictor);
  if (!page.description.empty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, page.description.c_str());
  if (page.tile > 0) {
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, page.tile);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, page.tile);
  } else {
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, page.rows_per_strip);
  }
  if (page.tags) page.tags(tiff);
}

void write_blocks(TIFF* tiff, const PageSpec& page) {
  const Size block = page.tile > 0 ? Size{page.tile, page.tile} : Size{page.size.width, page.rows_per_strip};
  int index = 0;
  for (int plane = 0; plane < (page.planar ? page.samples : 1); ++plane) {
    for (int top = 0; top < page.size.height; top += block.height) {
      for (int left = 0; left < page.size.width; left += block.width, ++index) {
        const Pattern get_shifted_sample = [&](int x, int y, int sample) {
          return page.pattern(left + x, y, plane + sample);
        };
        std::string bytes;
        for (int y = top; y < top + block.height && (page.tile > 0 || y < page.size.height); ++y) {
          bytes += encode_page_row(page, get_shifted_sample, y, block.width, page.planar ? 1 : page.samples);
        }
        const auto write_block = page.tile > 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
        if (index != page.absent_block && write_block(tiff, index, bytes.data(), std::ssize(bytes)) < 0) {
          throw std::runtime_error("libtiff failed to encode a strip or tile of the PageSpec");
        }
      }
    }
  }
}

}  // namespace

Path make_tiff(const Path& path, const std::vector<PageSpec>& pages, const char* mode) {
  remove(path);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), mode), TIFFClose);
  for (const PageSpec& page : pages) {
    set_tags(tiff.get(), page);
    write_blocks(tiff.get(), page);
    TIFFWriteDirectory(tiff.get());
  }
  return path;
}

std::vector<PageSpec> make_numbered_pages(int count, const std::string& description) {
  std::vector<PageSpec> pages(count);
  for (int page = 0; page < count; ++page) pages[page].pattern = make_constant_pattern(page);
  pages[0].description = description;
  return pages;
}

std::function<void(TIFF*)> make_resolution_tags(double x, double y, int unit) {
  return [=](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, x);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, y);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, unit);
  };
}

std::function<void(TIFF*)> make_no_data_tag(const std::string& value) {
  return [=](TIFF* tiff) {
    static std::string name = "GDALNoDataValue";
    const TIFFFieldInfo field{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
    TIFFMergeFieldInfo(tiff, &field, 1);
    TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, value.c_str());
  };
}

std::function<void(TIFF*)> make_subfile_tag(int type) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, type); };
}

std::function<void(TIFF*)> make_palette_tag(const std::function<int(int index, int colour)>& get_entry) {
  return [=](TIFF* tiff) {
    std::array<std::array<uint16_t, 256>, 3> map{};
    for (int i = 0; i < 3 * 256; ++i) map.at(i % 3).at(i / 3) = 257 * get_entry(i / 3, i % 3);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, map[0].data(), map[1].data(), map[2].data());
  };
}

std::string make_minimal_tiff(std::map<int, uint32_t> tags, const std::string& description, const std::string& data) {
  const std::string text = description + std::string(5, '\0');
  tags.insert({{TIFFTAG_BITSPERSAMPLE, 8},
               {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
               {TIFFTAG_STRIPBYTECOUNTS, data.size()},
               {TIFFTAG_STRIPOFFSETS, 0},
               {TIFFTAG_IMAGEDESCRIPTION, 0}});
  const size_t text_offset = 8 + 2 + 12 * tags.size() + 4;
  tags[TIFFTAG_IMAGEDESCRIPTION] = text_offset;
  tags[TIFFTAG_STRIPOFFSETS] = text_offset + text.size();

  std::string file = "MM" + encode_big_endian(42, 2) + encode_big_endian(8, 4) + encode_big_endian(tags.size(), 2);
  for (const auto& [tag, value] : tags) {
    const bool is_text = tag == TIFFTAG_IMAGEDESCRIPTION;
    file += encode_big_endian(tag, 2) + encode_big_endian(is_text ? TIFF_ASCII : TIFF_LONG, 2) +
            encode_big_endian(is_text ? text.size() : 1, 4) + encode_big_endian(value, 4);
  }
  return file + encode_big_endian(0, 4) + text + data;
}

}  // namespace limen::test
