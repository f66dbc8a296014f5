#include <cmath>

#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

constexpr Size page_size{37, 23};

double get_tiff_ramp_value(int x, int y, int sample) { return 60 + 2 * x + y + 10 * sample; }

Pattern select_pattern_sample(const Pattern& pattern, int sample) {
  return [=](int x, int y, int) { return pattern(x, y, sample); };
}

auto make_extra_samples_tag(const std::vector<uint16_t>& kinds) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, int(kinds.size()), kinds.data()); };
}

class Tiff : public FileTest {
 protected:
  MultiChannelImage write_and_read_page(const PageSpec& page, const char* mode = "w") const {
    return ImageFile(make_tiff(get_test_path("a.tif"), {page}, mode)).decode_plane(0);
  }
};

TEST_F(Tiff, PreservesUnsigned8To64BitValuesInBothByteOrders) {
  for (const int bits : {8, 10, 12, 14, 16, 24, 27, 32, 64}) {
    for (const char* mode : {"wl", "wb", "w8"}) {
      const Pattern pattern = make_noise_pattern(std::exp2(bits));
      const MultiChannelImage image = write_and_read_page({.pattern = pattern, .bits = bits}, mode);
      EXPECT_TRUE(matches_pattern(image, page_size, 1, pattern)) << bits << mode;
      EXPECT_EQ(image.channels[0].index(), bits == 8 ? 0 : bits <= 16 ? 1 : 2);
    }
  }
}

TEST_F(Tiff, ScalesSubByteSamplesAndInvertsWhiteIsZero) {
  for (const int bits : {1, 2, 4, 6, 8}) {
    const Pattern stored = make_noise_pattern(1 << bits);
    const Pattern get_expected_value = [&](int x, int y, int) { return stored(x, y, 0) * 255 / ((1 << bits) - 1); };
    EXPECT_TRUE(matches_pattern(write_and_read_page({.pattern = stored, .bits = bits}), page_size, 1,
                                get_expected_value, 0.501));
    EXPECT_TRUE(matches_pattern(
        write_and_read_page({.pattern = stored, .bits = bits, .photometric = PHOTOMETRIC_MINISWHITE}), page_size, 1,
        [&](int x, int y, int) { return 255 - get_expected_value(x, y, 0); }, 0.501));
  }
  EXPECT_TRUE(matches_pattern(
      write_and_read_page({.pattern = make_constant_pattern(95), .bits = 12, .photometric = PHOTOMETRIC_MINISWHITE}),
      page_size, 1, make_constant_pattern(4000)));
}

TEST_F(Tiff, SignedAndFloatSamplesLoadAsFloat) {
  const Pattern get_signed_value = [](int x, int y, int) { return make_noise_pattern(256)(x, y, 0) - 128; };
  for (const char* mode : {"wl", "wb"}) {
    for (const int bits : {8, 12, 16, 32, 64}) {
      EXPECT_TRUE(matches_pattern(write_and_read_page({get_signed_value, page_size, bits, SAMPLEFORMAT_INT}, mode),
                                  page_size, 1, get_signed_value))
          << bits;
    }
    for (const int bits : {32, 64}) {
      EXPECT_TRUE(matches_pattern(
          write_and_read_page({make_constant_pattern(-0.375), page_size, bits, SAMPLEFORMAT_IEEEFP}, mode), page_size,
          1, make_constant_pattern(-0.375)));
    }
    const std::vector<std::tuple<int, int, double>> small_floats{
        {16, 0xC100, -2.5}, {16, 0x0001, 0x1p-24}, {16, 0x7C00, INFINITY}, {24, 0x3F8000, 1.5}};
    for (const auto& [bits, stored, value] : small_floats) {
      EXPECT_TRUE(matches_pattern(
          write_and_read_page({make_constant_pattern(stored), page_size, bits, SAMPLEFORMAT_IEEEFP}, mode), page_size,
          1, make_constant_pattern(value)));
    }
  }
}

TEST_F(Tiff, ReadsEachLosslessCodecInStripsAndTilesPlanarOrNot) {
  for (const int codec : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS,
                          COMPRESSION_ZSTD, COMPRESSION_LZMA, COMPRESSION_LERC}) {
    if (TIFFIsCODECConfigured(codec) == 0) continue;
    for (const int tile : {0, 16, 64}) {
      for (const bool planar : {false, true}) {
        const PageSpec page{make_noise_pattern(65536),
                            page_size,
                            16,
                            SAMPLEFORMAT_UINT,
                            3,
                            PHOTOMETRIC_RGB,
                            codec,
                            PREDICTOR_NONE,
                            planar,
                            tile};
        EXPECT_TRUE(matches_pattern(write_and_read_page(page), page_size, 3, page.pattern))
            << codec << " " << tile << " " << planar;
      }
    }
  }
}

TEST_F(Tiff, UndoesBothPredictors) {
  for (const int samples : {1, 3, 5}) {
    PageSpec page{.samples = samples, .compression = COMPRESSION_LZW, .predictor = PREDICTOR_HORIZONTAL, .tile = 16};
    page.tags = make_extra_samples_tag(std::vector<uint16_t>(samples - 1));
    for (const int bits : {8, 16, 32, 64}) {
      page.bits = bits;
      page.pattern = make_noise_pattern(std::exp2(bits));
      for (const char* mode : {"wl", "wb"}) {
        EXPECT_TRUE(matches_pattern(write_and_read_page(page, mode), page_size, samples, page.pattern)) << bits << mode;
      }
    }
    page.format = SAMPLEFORMAT_IEEEFP;
    page.predictor = PREDICTOR_FLOATINGPOINT;
    for (const int bits : {32, 64}) {
      page.bits = bits;
      EXPECT_TRUE(matches_pattern(write_and_read_page(page), page_size, samples, page.pattern)) << bits;
    }
  }
}

TEST_F(Tiff, ReadsLargeImagesInOneStripOrMany) {
  // One strip exceeds the 2 MiB up to which Deflate data is decoded in one call.
  const Size large{1100, 2000};
  for (const int codec :
       {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS, COMPRESSION_LZMA}) {
    for (const int rows : {7, large.height}) {
      const PageSpec page{
          .pattern = make_noise_pattern(5), .size = large, .compression = codec, .rows_per_strip = rows};
      EXPECT_TRUE(matches_pattern(write_and_read_page(page), large, 1, page.pattern)) << codec << " " << rows;
    }
  }
}

TEST_F(Tiff, ReadsFaxCodecsInBothBitOrders) {
  for (const int codec : {COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4, COMPRESSION_LZW}) {
    for (const int order : {FILLORDER_MSB2LSB, FILLORDER_LSB2MSB}) {
      const MultiChannelImage page =
          write_and_read_page({.pattern = make_noise_pattern(2),
                               .bits = 1,
                               .photometric = PHOTOMETRIC_MINISWHITE,
                               .compression = codec,
                               .tags = [&](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_FILLORDER, order); }});
      EXPECT_TRUE(matches_pattern(page, page_size, 1, [](int x, int y, int) {
        return 255 - 255 * make_noise_pattern(2)(x, y, 0);
      })) << codec;
    }
  }
}

TEST_F(Tiff, ConvertsJpegYCbCrToRgb) {
  const auto set_jpeg_tags = [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, 98);
  };
  for (const int tile : {0, 16}) {
    const PageSpec page{.pattern = get_tiff_ramp_value,
                        .samples = 3,
                        .photometric = PHOTOMETRIC_YCBCR,
                        .compression = COMPRESSION_JPEG,
                        .tile = tile,
                        .rows_per_strip = 16,
                        .tags = set_jpeg_tags};
    EXPECT_TRUE(matches_pattern(write_and_read_page(page), page_size, 3, get_tiff_ramp_value, 4));
  }
}

TEST_F(Tiff, ConvertsSubsampledYCbCrAndAppliesOrientation) {
  // Each block is four lumas and two chromas; the second has more red.
  const std::string blocks = "\x10\x20\x30\x40\x80\x80\x50\x50\x50\x50\x80\xA0";
  const std::map<int, uint32_t> tags{{TIFFTAG_IMAGEWIDTH, 2},
                                     {TIFFTAG_IMAGELENGTH, 4},
                                     {TIFFTAG_SAMPLESPERPIXEL, 3},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR},
                                     {TIFFTAG_ORIENTATION, 6}};
  const Pattern get_stored_value = [](int x, int y, int c) {
    return y < 2 ? 16 + 16 * x + 32 * y : std::array{125, 57, 80}.at(c);
  };
  EXPECT_TRUE(matches_pattern(open_image_bytes(make_minimal_tiff(tags, "", blocks)).decode_plane(0), {4, 2}, 3,
                              make_oriented_pattern(get_stored_value, {2, 4}, 6), 1));
}

TEST_F(Tiff, ConvertsCmykLabAndLogLuvToRgb) {
  const Pattern ink = make_noise_pattern(65536);
  EXPECT_TRUE(matches_pattern(
      write_and_read_page({ink, page_size, 16, SAMPLEFORMAT_UINT, 4, PHOTOMETRIC_SEPARATED}), page_size, 3,
      [&](int x, int y, int c) { return (65535 - ink(x, y, c)) * (65535 - ink(x, y, 3)) / 65535; }, 0.52));

  const Pattern get_white_component = [](int, int, int c) { return c == 0 ? 255 : 0; };
  EXPECT_TRUE(matches_pattern(
      write_and_read_page({get_white_component, page_size, 8, SAMPLEFORMAT_UINT, 3, PHOTOMETRIC_CIELAB}), page_size, 3,
      make_constant_pattern(255)));
  // sRGB's blue is L* 29.57, a* 68.30, b* -112.03.
  const Pattern get_blue_component = [](int, int, int c) {
    return std::array{29.57 * 655.35, 68.30 * 256, -112.03 * 256}.at(c);
  };
  EXPECT_TRUE(matches_pattern(
      write_and_read_page({get_blue_component, page_size, 16, SAMPLEFORMAT_UINT, 3, PHOTOMETRIC_CIELAB}), page_size, 3,
      [](int, int, int c) { return c == 2 ? 65535 : 0; }, 255));

  PageSpec radiance{make_constant_pattern(100), page_size,         32, SAMPLEFORMAT_IEEEFP, 3,
                    PHOTOMETRIC_LOGLUV,         COMPRESSION_SGILOG};
  radiance.tags = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT); };
  EXPECT_TRUE(matches_pattern(write_and_read_page(radiance), page_size, 3, make_constant_pattern(100), 3));
}

TEST_F(Tiff, ExpandsPalettesOfEitherRangeUnlessImageJWroteThem) {
  for (const auto& [bits, step, expected_scale] :
       {std::array{4, 257, 1}, std::array{4, 1, 1}, std::array{16, 257, 257}}) {
    std::array<std::vector<uint16_t>, 3> map;
    for (int i = 0; i < 3 << bits; ++i) map.at(i % 3).push_back(i % 48 * step);
    PageSpec page{.pattern = make_noise_pattern(16), .bits = bits, .photometric = PHOTOMETRIC_PALETTE};
    page.tags = [&](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_COLORMAP, map[0].data(), map[1].data(), map[2].data()); };
    const int scale = expected_scale;
    EXPECT_TRUE(matches_pattern(write_and_read_page(page), page_size, 3, [&](int x, int y, int c) {
      return (3 * make_noise_pattern(16)(x, y, 0) + c) * scale;
    }));
    page.description = "ImageJ=1.54f\n";
    if (bits == 16) {
      EXPECT_TRUE(matches_pattern(write_and_read_page(page), page_size, 1, make_noise_pattern(16)));
    }
  }
  EXPECT_TRUE(
      matches_pattern(write_and_read_page({.photometric = PHOTOMETRIC_MINISWHITE, .description = "ImageJ=1.54f\n"}),
                      page_size, 1, make_noise_pattern(256)));
}

TEST_F(Tiff, AppliesOrientationToTilesAndDpi) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const auto set_tags = [&](TIFF* tiff) {
      TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
      make_resolution_tags(200, 100, RESUNIT_INCH)(tiff);
    };
    const ImageFile file(make_tiff(get_test_path("a.tif"),
                                   {{.samples = 3, .photometric = PHOTOMETRIC_RGB, .tile = 16, .tags = set_tags}}));
    EXPECT_TRUE(matches_pattern(file.decode_plane(0), orientation >= 5 ? Size{23, 37} : page_size, 3,
                                make_oriented_pattern(make_noise_pattern(256), page_size, orientation)));
    EXPECT_EQ(file.get_info().dpi->x, orientation >= 5 ? 100 : 200);
  }
}

TEST_F(Tiff, ExtraSamplesExceptAlphaBecomeChannels) {
  const MultiChannelImage image = write_and_read_page(
      {.pattern = make_noise_pattern(3), .samples = 4, .tags = make_extra_samples_tag({0, 0, EXTRASAMPLE_UNASSALPHA})});
  EXPECT_FALSE(image.is_rgb);
  EXPECT_TRUE(matches_pattern(image, page_size, 3, make_noise_pattern(3)));
  EXPECT_TRUE(matches_validity(image, select_pattern_sample(make_noise_pattern(3), 3)));
}

TEST_F(Tiff, NoDataPixelsAreInvalid) {
  const Pattern bit = make_noise_pattern(2);
  const Pattern get_height = [&](int x, int y, int) { return bit(x, y, 0) != 0 ? 5 : -3.4e38; };
  EXPECT_TRUE(matches_validity(write_and_read_page({.pattern = get_height,
                                                    .bits = 32,
                                                    .format = SAMPLEFORMAT_IEEEFP,
                                                    .tags = make_no_data_tag("-3.39999999999999996e+38")}),
                               bit));
  EXPECT_TRUE(matches_validity(
      write_and_read_page(
          {.pattern = bit, .samples = 3, .photometric = PHOTOMETRIC_RGB, .tags = make_no_data_tag("0")}),
      [&](int x, int y, int) { return bit(x, y, 0) + bit(x, y, 1) + bit(x, y, 2); }));
  EXPECT_FALSE(write_and_read_page({.pattern = bit, .tags = make_no_data_tag("-9999")}).valid);
}

TEST_F(Tiff, AnAbsentTileIsNoDataOrElseAnError) {
  EXPECT_TRUE(matches_validity(
      write_and_read_page(
          {.pattern = make_constant_pattern(1), .tile = 16, .absent_block = 1, .tags = make_no_data_tag("9")}),
      [](int x, int y, int) { return x / 16 != 1 || y >= 16; }));
  EXPECT_THAT(get_read_error(make_tiff(get_test_path("a.tif"), {{.tile = 16, .absent_block = 1}})),
              HasSubstr("never finished"));
}

TEST_F(Tiff, AppliesMasksAndSkipsThumbnails) {
  const auto make_subfile_setter = [](int type) {
    return [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, type); };
  };
  const PageSpec thumbnail{.size = {4, 4}, .tags = make_subfile_setter(FILETYPE_REDUCEDIMAGE)};
  const PageSpec mask{.pattern = make_noise_pattern(2),
                      .bits = 1,
                      .photometric = PHOTOMETRIC_MASK,
                      .tags = make_subfile_setter(FILETYPE_MASK)};
  const ImageFile file(make_tiff(get_test_path("a.tif"), {thumbnail, {}, mask, thumbnail}));
  EXPECT_EQ(file.get_info().get_plane_count(), 1);
  EXPECT_TRUE(matches_pattern(file.decode_plane(0), page_size, 1, make_noise_pattern(256)));
  EXPECT_TRUE(matches_validity(file.decode_plane(0), make_noise_pattern(2)));
}

TEST_F(Tiff, SelfReferencingIfdTerminatesChain) {
  std::string file = make_minimal_tiff({{TIFFTAG_IMAGEWIDTH, 2}, {TIFFTAG_IMAGELENGTH, 1}}, "", "ab");
  file.replace(10 + 12 * file[9], 4, encode_big_endian(8, 4));
  EXPECT_EQ(open_image_bytes(file).get_info().get_plane_count(), 1);
}

TEST_F(Tiff, RejectsOversizedAndUnsupportedImages) {
  const auto get_error_for_tags = [&](std::map<int, uint32_t> tags) {
    tags.insert({{TIFFTAG_IMAGEWIDTH, 60'000}, {TIFFTAG_IMAGELENGTH, 1}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}});
    return get_read_error(write_test_file("a.tif", make_minimal_tiff(tags, "", "data")));
  };
  EXPECT_THAT(get_error_for_tags({{TIFFTAG_IMAGELENGTH, 70'000}}), HasSubstr("past the limit"));
  EXPECT_THAT(get_error_for_tags({{TIFFTAG_IMAGELENGTH, 60'000}, {TIFFTAG_SAMPLESPERPIXEL, 60'000}}),
              HasSubstr("GB of memory"));
  EXPECT_THAT(get_error_for_tags({{TIFFTAG_COMPRESSION, 33005}}), HasSubstr("TIFF compression 33005 is not supported"));
  EXPECT_THAT(get_error_for_tags({{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT}}), HasSubstr("complex numbers"));
  EXPECT_THAT(get_error_for_tags({}), HasSubstr("ends early"));
}

TEST_F(Tiff, RejectsTruncatedStripForEveryCodec) {
  for (const int codec : {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS, COMPRESSION_CCITTFAX3,
                          COMPRESSION_CCITTFAX4, COMPRESSION_LZMA}) {
    const PageSpec page{
        .pattern = make_noise_pattern(2), .size = {64, 64}, .bits = 1, .compression = codec, .rows_per_strip = 64};
    const std::string truncated_strip = read_file_bytes(make_tiff(get_test_path("a.tif"), {page})).substr(8, 200);
    const std::map<int, uint32_t> tags{
        {TIFFTAG_IMAGEWIDTH, 64}, {TIFFTAG_IMAGELENGTH, 64}, {TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_COMPRESSION, codec}};
    EXPECT_THAT(get_read_error(write_test_file("b.tif", make_minimal_tiff(tags, "", truncated_strip))),
                HasSubstr("b.tif: the file is "))
        << codec;
  }
}

/// The tags of an 8-bit gray image in one strip, for make_minimal_tiff().
std::map<int, uint32_t> make_strip_tags(Size size, int compression) {
  return {{TIFFTAG_IMAGEWIDTH, size.width}, {TIFFTAG_IMAGELENGTH, size.height}, {TIFFTAG_COMPRESSION, compression}};
}

/// The compressed bytes of the file's first strip.
std::string read_raw_strip(const Path& path) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
  return read_file_bytes(path).substr(TIFFGetStrileOffset(tiff.get(), 0), TIFFGetStrileByteCount(tiff.get(), 0));
}

TEST_F(Tiff, ReadsPackBitsRunsThatCrossRows) {
  constexpr int run_length = 128;
  // The larger strip is read by rows first.
  for (const Size size : {Size{200, 16}, Size{1000, 1600}}) {
    std::string strip;
    for (size_t run = 0; run < size.get_area() / run_length; ++run) strip += {char(1 - run_length), char(run)};
    const Pattern get_expected_value = [&](int x, int y, int) { return (y * size.width + x) / run_length % 256; };
    const std::string file = make_minimal_tiff(make_strip_tags(size, COMPRESSION_PACKBITS), "", strip);
    EXPECT_TRUE(matches_pattern(open_image_bytes(file).decode_plane(0), size, 1, get_expected_value)) << size.width;
    EXPECT_THAT(get_read_error(write_test_file(
                    "b.tif", make_minimal_tiff(make_strip_tags(size, COMPRESSION_PACKBITS), "", strip.substr(2)))),
                HasSubstr("its image data ends early"));
  }
}

TEST_F(Tiff, ReadsAStripThatIsPaddedWithExtraRows) {
  for (const int codec : {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
    const PageSpec page{.pattern = make_noise_pattern(5), .size = {64, 64}, .compression = codec, .rows_per_strip = 64};
    const std::string strip = read_raw_strip(make_tiff(get_test_path("a.tif"), {page}));
    const Size size{64, 41};
    EXPECT_TRUE(
        matches_pattern(open_image_bytes(make_minimal_tiff(make_strip_tags(size, codec), "", strip)).decode_plane(0),
                        size, 1, page.pattern))
        << codec;
  }
}

TEST_F(Tiff, RefusesADeflateStripThatFailsItsChecksum) {
  const PageSpec page{.size = {64, 64}, .compression = COMPRESSION_ADOBE_DEFLATE, .rows_per_strip = 64};
  std::string strip = read_raw_strip(make_tiff(get_test_path("a.tif"), {page}));
  strip.back() ^= 1;
  // With 41 rows the data overflows the strip, and libtiff's decoder would skip the checksum.
  for (const int height : {64, 41}) {
    EXPECT_THAT(get_read_error(write_test_file(
                    "b.tif", make_minimal_tiff(make_strip_tags({64, height}, page.compression), "", strip))),
                HasSubstr("fails its checksum"))
        << height;
  }
}

TEST_F(Tiff, RejectsJpegStripWithUnusedData) {
  std::string bytes = read_file_bytes(
      make_tiff(get_test_path("a.tif"), {{.size = {64, 64}, .compression = COMPRESSION_JPEG, .rows_per_strip = 64}}));
  // This bit pattern repeatedly encodes a zero DC difference followed by end-of-block.
  const size_t scan = bytes.find("\xFF\xDA") + 10;
  for (size_t i = 0; i < 90; i += 3) bytes.replace(scan + i, 3, "\x28\xA2\x8A");
  EXPECT_THAT(get_read_error(write_test_file("b.tif", bytes)), HasSubstr("extraneous bytes"));
}

TEST_F(Tiff, RejectsTruncationAndHandlesCorruption) {
  expect_rejects_truncation(
      make_minimal_tiff({{TIFFTAG_IMAGEWIDTH, 30}, {TIFFTAG_IMAGELENGTH, 30}}, "", std::string(900, 'x')));
  expect_rejects_truncation(read_file_bytes(make_tiff(get_test_path("a.tif"), {{.tags = make_no_data_tag("-9999")}})));
  expect_rejects_truncation(read_file_bytes(make_tiff(get_test_path("a.tif"), make_numbered_pages(3))));
  for (const int codec : {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS, COMPRESSION_JPEG}) {
    expect_handles_corruption(
        read_file_bytes(make_tiff(get_test_path("a.tif"), {{.size = {16, 16}, .compression = codec}})));
  }
}

}  // namespace
}  // namespace limen::test
