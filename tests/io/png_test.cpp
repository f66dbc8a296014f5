#include <png.h>
#include <zlib.h>

#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

struct PngSpec {
  Pattern pattern = make_noise_pattern(256);
  Size size{37, 23};
  int bits = 8;
  int type = PNG_COLOR_TYPE_GRAY;
  bool interlaced = false;
  int filters = PNG_ALL_FILTERS;
  std::function<void(png_structp, png_infop)> chunks = {};
};

std::string make_png(const PngSpec& spec) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append_bytes = [](png_structp writer, png_bytep bytes, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(reinterpret_cast<char*>(bytes), size);
  };
  png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
  png_set_IHDR(png, info, spec.size.width, spec.size.height, spec.bits, spec.type, int(spec.interlaced), 0, 0);
  png_set_filter(png, 0, spec.filters);
  if (spec.chunks) spec.chunks(png, info);
  png_write_info(png, info);
  for (int passes = png_set_interlace_handling(png); passes > 0; --passes) {
    for (int y = 0; y < spec.size.height; ++y) {
      const std::string row =
          pack_pattern_row(spec.pattern, y, spec.size.width, png_get_channels(png, info), spec.bits);
      png_write_row(png, reinterpret_cast<png_const_bytep>(row.data()));
    }
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

std::string encode_png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return encode_big_endian(data.size(), 4) + body +
         encode_big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

constexpr size_t header_end = 33;
constexpr Size default_png_size = {37, 23};

using Png = FileTest;

TEST_F(Png, ReadsEveryDepthAndColourTypeWithEveryFilter) {
  for (const int type : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA}) {
    for (const int bits : {8, 16}) {
      for (const int filter : {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH}) {
        const Pattern pattern = make_noise_pattern(1 << bits);
        const ImageFile file =
            open_image_bytes(make_png({.pattern = pattern, .bits = bits, .type = type, .filters = filter}));
        EXPECT_EQ(file.get_info().bits_per_sample, bits);
        EXPECT_TRUE(matches_pattern(file.decode_plane(0), default_png_size, (type & 2) != 0 ? 3 : 1, pattern))
            << type << " " << bits << " " << filter;
      }
    }
  }
}

TEST_F(Png, ScalesSubByteGrayWithAndWithoutInterlacing) {
  for (const int bits : {1, 2, 4}) {
    for (const Size size : {Size{1, 1}, Size{2, 5}, Size{5, 2}, Size{9, 9}, default_png_size}) {
      for (const bool interlaced : {false, true}) {
        const Pattern stored = make_noise_pattern(1 << bits);
        const MultiChannelImage image =
            open_image_bytes(make_png({stored, size, bits, PNG_COLOR_TYPE_GRAY, interlaced})).decode_plane(0);
        EXPECT_TRUE(matches_pattern(image, size, 1,
                                    [&](int x, int y, int) { return stored(x, y, 0) * 255 / ((1 << bits) - 1); }));
      }
    }
  }
}

TEST_F(Png, ReadsImagesOfManyBands) {
  const Size size{701, 503};
  for (const bool interlaced : {false, true}) {
    const std::string file =
        make_png({make_noise_pattern(65536), size, 16, PNG_COLOR_TYPE_RGB, interlaced, PNG_FILTER_PAETH});
    EXPECT_TRUE(matches_pattern(open_image_bytes(file).decode_plane(0), size, 3, make_noise_pattern(65536)));
  }
}

TEST_F(Png, ExpandsPalettesAndHonoursTheirTransparency) {
  const auto set_chunks = [](png_structp png, png_infop info) {
    const std::array<png_color, 3> colours{{{0, 1, 2}, {10, 11, 12}, {20, 21, 22}}};
    const std::array<png_byte, 2> alphas{1, 0};
    png_set_PLTE(png, info, colours.data(), colours.size());
    png_set_tRNS(png, info, alphas.data(), alphas.size(), nullptr);
  };
  const Pattern index = make_noise_pattern(3);
  const MultiChannelImage image =
      open_image_bytes(make_png({.pattern = index, .bits = 2, .type = PNG_COLOR_TYPE_PALETTE, .chunks = set_chunks}))
          .decode_plane(0);
  EXPECT_TRUE(image.is_rgb);
  EXPECT_TRUE(
      matches_pattern(image, default_png_size, 3, [&](int x, int y, int c) { return 10 * index(x, y, 0) + c; }));
  EXPECT_TRUE(matches_validity(image, [&](int x, int y, int) { return index(x, y, 0) != 1; }));
}

TEST_F(Png, OnlyFullyTransparentPixelsAreInvalid) {
  const Pattern pattern = make_noise_pattern(3);
  EXPECT_TRUE(
      matches_validity(open_image_bytes(make_png({.pattern = pattern, .type = PNG_COLOR_TYPE_RGBA})).decode_plane(0),
                       [&](int x, int y, int) { return pattern(x, y, 3); }));
  EXPECT_FALSE(open_image_bytes(make_png({.pattern = make_constant_pattern(1), .type = PNG_COLOR_TYPE_RGBA}))
                   .decode_plane(0)
                   .valid);
}

TEST_F(Png, ATransparentColourMustMatchInEveryChannel) {
  const auto set_chunks = [](png_structp png, png_infop info) {
    const png_color_16 key{0, 1, 0, 1, 0};
    png_set_tRNS(png, info, nullptr, 0, &key);
  };
  const Pattern bit = make_noise_pattern(2);
  EXPECT_TRUE(matches_validity(
      open_image_bytes(make_png({.pattern = bit, .type = PNG_COLOR_TYPE_RGB, .chunks = set_chunks})).decode_plane(0),
      [&](int x, int y, int) { return bit(x, y, 0) != 1 || bit(x, y, 1) != 0 || bit(x, y, 2) != 1; }));
}

TEST_F(Png, RoundsDpiAndAppliesExifOrientation) {
  const std::string exif = "MM" + encode_big_endian(42, 2) + encode_big_endian(8, 4) + encode_big_endian(1, 2) +
                           encode_big_endian(0x011200030000, 6) + encode_big_endian(0x00010006, 4) +
                           encode_big_endian(0, 6);
  std::string file = make_png({});
  file.insert(header_end, encode_png_chunk("pHYs", encode_big_endian(11811, 4) + encode_big_endian(23622, 4) + "\1") +
                              encode_png_chunk("eXIf", exif));
  EXPECT_EQ(open_image_bytes(file).get_info().dpi, (Dpi{600, 300}));
  EXPECT_TRUE(matches_pattern(open_image_bytes(file).decode_plane(0), {23, 37}, 1,
                              make_oriented_pattern(make_noise_pattern(256), default_png_size, 6)));
}

TEST_F(Png, ReadsOneByteChunksAndIgnoresTrailingData) {
  const std::string original = make_png({});
  std::string split = original.substr(0, header_end);
  for (const char byte : original.substr(header_end + 8, original.size() - header_end - 24))
    split += encode_png_chunk("IDAT", {byte});
  EXPECT_TRUE(matches_pattern(open_image_bytes(split + encode_png_chunk("IEND", "") + "trailing").decode_plane(0),
                              default_png_size, 1, make_noise_pattern(256)));
}

TEST_F(Png, RejectsCorruptImageData) {
  const std::string original = make_png({});
  for (size_t i = header_end + 8; i < original.size() - 12; i += 7) {
    std::string changed = original;
    changed[i] = char(changed[i] ^ 4);
    ASSERT_THAT(get_read_error(write_test_file("a.png", changed)), HasSubstr("damaged")) << i;
  }
}

TEST_F(Png, RejectsSizesExceedingLimitOrData) {
  const auto get_error_for_size = [&](uint32_t width, uint32_t height) {
    const std::string header = encode_png_chunk("IHDR", encode_big_endian(width, 4) + encode_big_endian(height, 4) +
                                                            encode_big_endian(8, 1) + encode_big_endian(0, 4));
    return get_read_error(write_test_file("a.png", make_png({}).replace(8, header.size(), header)));
  };
  EXPECT_THAT(get_error_for_size(100'000, 100'000), HasSubstr("100000 x 100000 pixels is past the limit"));
  EXPECT_THAT(get_error_for_size(37, 0), HasSubstr("its size is 37 x 0"));
  EXPECT_THAT(get_error_for_size(37, 24), HasSubstr("ends early"));
}

TEST_F(Png, RejectsTruncationAndHandlesCorruption) {
  expect_rejects_truncation(make_png({.interlaced = true}));
  expect_handles_corruption(make_png({.size = {5, 5}}));
}

struct ApngFrame {
  /// One row of gray and alpha.
  std::vector<uint8_t> samples;
  int left = 0;
  int disposal = 0;
  int blending = 0;
};

/// The first frame fills the canvas, and is the still image.
std::string make_apng(const std::vector<ApngFrame>& frames, bool hides_still_image = false) {
  std::string file =
      "\x89PNG\r\n\x1A\n" +
      encode_png_chunk("IHDR", encode_big_endian(frames[0].samples.size() / 2, 4) + encode_big_endian(1, 4) +
                                   encode_big_endian(0x0804000000, 5)) +
      encode_png_chunk("acTL", encode_big_endian(frames.size() - int(hides_still_image), 4) + encode_big_endian(0, 4));
  int sequence_number = 0;
  for (const ApngFrame& frame : frames) {
    const bool is_first = &frame == frames.data();
    if (!is_first || !hides_still_image) {
      file += encode_png_chunk("fcTL", encode_big_endian(sequence_number++, 4) +
                                           encode_big_endian(frame.samples.size() / 2, 4) + encode_big_endian(1, 4) +
                                           encode_big_endian(frame.left, 4) + encode_big_endian(0, 8) +
                                           encode_big_endian(frame.disposal, 1) + encode_big_endian(frame.blending, 1));
    }
    std::vector<uint8_t> row{0};
    row.append_range(frame.samples);
    std::string data(100, '\0');
    uLongf length = data.size();
    compress(reinterpret_cast<Bytef*>(data.data()), &length, row.data(), row.size());
    for (const std::string& part : {data.substr(0, 3), data.substr(3, length - 3)}) {
      file += is_first ? encode_png_chunk("IDAT", part)
                       : encode_png_chunk("fdAT", encode_big_endian(sequence_number++, 4) + part);
    }
  }
  return file + encode_png_chunk("IEND", "");
}

TEST_F(Png, CompositesAnimationFramesInAnyReadOrder) {
  const std::vector<ApngFrame> frames{
      {{100, 255, 100, 255, 0, 0}}, {{200, 51, 9, 0}, 0, 2, 1}, {{30, 255}, 1, 1}, {{40, 9}, 2, 0, 1}};
  // 0 is transparent.
  const std::array<std::array<int, 3>, 4> expected{{{100, 100, 0}, {120, 100, 0}, {100, 30, 0}, {100, 0, 40}}};
  const ImageFile file = open_image_bytes(make_apng(frames));
  ASSERT_EQ(file.get_info().frame_count, 4);
  for (const int plane : {0, 1, 2, 3, 2, 0, 3}) {
    const Pattern get_expected_value = [&](int x, int, int) { return expected.at(plane).at(x); };
    EXPECT_TRUE(matches_pattern(file.decode_plane(plane), {3, 1}, 1, get_expected_value)) << plane;
    EXPECT_TRUE(matches_validity(file.decode_plane(plane), get_expected_value)) << plane;
  }
  EXPECT_EQ(open_image_bytes(make_apng(frames, true)).get_info().frame_count, 3);
  EXPECT_THAT(get_read_error(write_test_file("a.png", make_apng({frames[0], {{1, 1}, 3}}))),
              HasSubstr("fcTL chunk has invalid values"));
  expect_rejects_truncation(make_apng(frames));
  expect_handles_corruption(make_apng(frames));
}

TEST_F(Png, RampPalettePreservesStoredValues) {
  const auto set_chunks = [](png_structp png, png_infop info) {
    std::array<png_color, 256> ramp{};
    for (size_t i = 0; i < ramp.size(); ++i) ramp.at(i).green = i;
    png_set_PLTE(png, info, ramp.data(), ramp.size());
  };
  EXPECT_TRUE(matches_pattern(
      open_image_bytes(make_png({.type = PNG_COLOR_TYPE_PALETTE, .chunks = set_chunks})).decode_plane(0),
      default_png_size, 1, make_noise_pattern(256)));
}

}  // namespace
}  // namespace limen::test
