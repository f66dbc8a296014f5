#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

using namespace std::string_literals;

constexpr Size bmp_size{13, 7};

struct BmpSpec {
  int bits;
  std::string data;
  /// The palette or the masks.
  std::string table = {};
  int compression = 0;
  int header_size = 40;
  int width = bmp_size.width;
  int height = bmp_size.height;
};

std::string make_bmp(const BmpSpec& spec) {
  const int dimension_bytes = spec.header_size == 12 ? 2 : 4;
  std::string header = encode_little_endian(spec.header_size, 4) + encode_little_endian(spec.width, dimension_bytes) +
                       encode_little_endian(spec.height, dimension_bytes) + encode_little_endian(1, 2) +
                       encode_little_endian(spec.bits, 2);
  if (spec.header_size > 12)
    header += encode_little_endian(spec.compression, 8) + encode_little_endian(11811, 4) +
              encode_little_endian(11811, 4) + encode_little_endian(0, 8);
  header += spec.table;
  header.resize(std::max<size_t>(header.size(), spec.header_size));
  return "BM" + encode_little_endian(14 + header.size() + spec.data.size(), 8) +
         encode_little_endian(14 + header.size(), 4) + header + spec.data;
}

std::string encode_bmp_rows(const Pattern& pattern, int samples, int bits, bool is_bottom_up = true) {
  std::string data;
  for (int y = 0; y < bmp_size.height; ++y) {
    data += pack_pattern_row(pattern, is_bottom_up ? bmp_size.height - 1 - y : y, bmp_size.width, samples, bits);
    data.resize(round_up_to_multiple<size_t>(data.size(), 4));
  }
  return data;
}

/// Entry i is red i, green 1, blue 2.
std::string encode_bmp_palette(int entry_count, int entry_size = 4) {
  std::string table;
  for (int i = 0; i < entry_count; ++i) table += encode_little_endian(i << 16 | 0x0102, entry_size);
  return table;
}

Pattern make_palette_colour_pattern(const Pattern& index) {
  return [=](int x, int y, int c) { return c == 0 ? index(x, y, 0) : c; };
}

using Bmp = FileTest;

TEST_F(Bmp, ReadsPalettesOfEachDepthWithOldAndNewHeaders) {
  for (const int bits : {1, 2, 4, 8}) {
    const Pattern index = make_noise_pattern(std::min(1 << bits, 200));
    for (const int header : {12, 40}) {
      const std::string table = encode_bmp_palette(std::min(1 << bits, 200), header == 12 ? 3 : 4);
      const std::string file = make_bmp({bits, encode_bmp_rows(index, 1, bits), table, 0, header});
      EXPECT_TRUE(
          matches_pattern(open_image_bytes(file).decode_plane(0), bmp_size, 3, make_palette_colour_pattern(index)))
          << bits << " " << header;
    }
  }
}

TEST_F(Bmp, GrayPaletteDecodesToOneChannel) {
  const MultiChannelImage image =
      open_image_bytes(make_bmp({1, encode_bmp_rows(make_noise_pattern(2), 1, 1), encode_little_endian(0xFFFFFF, 8)}))
          .decode_plane(0);
  EXPECT_TRUE(matches_pattern(image, bmp_size, 1,
                              [](int x, int y, int) { return 255 - 255 * make_noise_pattern(2)(x, y, 0); }));
}

TEST_F(Bmp, ReadsTrueColourInBothRowOrders) {
  const Pattern get_rgb_value = [](int x, int y, int c) { return make_noise_pattern(256)(x, y, 2 - c); };
  EXPECT_TRUE(
      matches_pattern(open_image_bytes(make_bmp({24, encode_bmp_rows(make_noise_pattern(256), 3, 8)})).decode_plane(0),
                      bmp_size, 3, get_rgb_value));
  const ImageFile top_down = open_image_bytes(make_bmp(
      {.bits = 32, .data = encode_bmp_rows(make_noise_pattern(256), 4, 8, false), .height = -bmp_size.height}));
  EXPECT_TRUE(matches_pattern(top_down.decode_plane(0), bmp_size, 3, get_rgb_value));
  EXPECT_EQ(top_down.get_info().dpi, (Dpi{300, 300}));
}

TEST_F(Bmp, ScalesBitFields) {
  const auto decode_colour = [&](int bits, uint32_t pixel, const std::string& masks) {
    const MultiChannelImage image =
        open_image_bytes(make_bmp({bits, encode_little_endian(pixel, 4), masks, masks.empty() ? 0 : 3, 40, 1, 1}))
            .decode_plane(0);
    return std::array{image.channels[0].fetch_pixel(0, 0), image.channels[1].fetch_pixel(0, 0),
                      image.channels[2].fetch_pixel(0, 0)};
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(decode_colour(16, 31 << 10 | 16 << 5 | 1, ""), ElementsAre(255, 132, 8));
  EXPECT_THAT(
      decode_colour(16, 32 << 5 | 31,
                    encode_little_endian(0xF800, 4) + encode_little_endian(0x7E0, 4) + encode_little_endian(0x1F, 4)),
      ElementsAre(0, 130, 255));
  EXPECT_THAT(decode_colour(32, 0x01030020,
                            encode_little_endian(0xFF000000, 4) + encode_little_endian(0xFF0, 4) +
                                encode_little_endian(0xFF0000, 4)),
              ElementsAre(1, 2, 3));
}

TEST_F(Bmp, AppliesAlphaUnlessAllZero) {
  const std::string masks = encode_little_endian(0xFF0000, 4) + encode_little_endian(0xFF00, 4) +
                            encode_little_endian(0xFF, 4) + encode_little_endian(0xFF000000, 4);
  EXPECT_TRUE(matches_validity(
      open_image_bytes(make_bmp({32, encode_bmp_rows(make_noise_pattern(2), 4, 8), masks, 3, 108})).decode_plane(0),
      [](int x, int y, int) { return make_noise_pattern(2)(x, y, 3); }));
  EXPECT_FALSE(open_image_bytes(make_bmp({32, encode_bmp_rows(make_constant_pattern(0), 4, 8), masks, 3, 108}))
                   .decode_plane(0)
                   .valid);
}

TEST_F(Bmp, DecodesRleRunsLiteralsAndDeltas) {
  const std::array<std::array<int, 5>, 5> expected{
      {{0, 0, 0, 0, 0}, {0, 0, 0, 9, 9}, {0, 0, 0, 0, 0}, {5, 0, 0, 0, 0}, {7, 7, 1, 2, 3}}};
  const Pattern pattern = make_palette_colour_pattern([&](int x, int y, int) { return expected.at(y).at(x); });
  const std::string bytes = "\2\7\0\3\1\2\3\0\0\0\1\5\0\2\2\2\2\x09\0\1"s;
  const std::string nibbles = "\2\x77\0\3\x12\x30\0\0\1\x50\0\2\2\2\2\x99\0\1"s;
  EXPECT_TRUE(matches_pattern(
      open_image_bytes(make_bmp({8, bytes, encode_bmp_palette(16), 1, 40, 5, 5})).decode_plane(0), {5, 5}, 3, pattern));
  EXPECT_TRUE(
      matches_pattern(open_image_bytes(make_bmp({4, nibbles, encode_bmp_palette(16), 2, 40, 5, 5})).decode_plane(0),
                      {5, 5}, 3, pattern));
  expect_rejects_truncation(make_bmp({8, bytes, encode_bmp_palette(16), 1, 40, 5, 5}));
  expect_handles_corruption(make_bmp({4, nibbles, encode_bmp_palette(2), 2, 40, 5, 5}));
}

TEST_F(Bmp, RejectsInvalidFiles) {
  EXPECT_THAT(get_read_error(write_test_file("a", make_bmp({.bits = 0, .data = "jpeg", .compression = 4}))),
              HasSubstr("not supported"));
  expect_rejects_truncation(make_bmp({24, encode_bmp_rows(make_noise_pattern(256), 3, 8)}));
}

}  // namespace
}  // namespace limen::test
