#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

constexpr Size tga_size{150, 23};

void append_stb_output(void* file, void* bytes, int length) {
  static_cast<std::string*>(file)->append(static_cast<char*>(bytes), length);
}

std::string make_tga(const Pattern& pattern, int samples, bool uses_rle) {
  std::string pixels;
  for (int y = 0; y < tga_size.height; ++y) pixels += pack_pattern_row(pattern, y, tga_size.width, samples, 8);
  std::string file;
  stbi_write_tga_with_rle = int(uses_rle);
  stbi_write_tga_to_func(append_stb_output, &file, tga_size.width, tga_size.height, samples, pixels.data());
  return file;
}

/// Integers below 256 are exact in RGBE.
std::string make_hdr() {
  std::vector<float> pixels(tga_size.get_area() * 3);
  for (int i = 0; i < std::ssize(pixels); ++i) {
    pixels[i] = float(make_noise_pattern(256)(i / 3 % tga_size.width, i / 3 / tga_size.width, i % 3));
  }
  std::string file;
  stbi_write_hdr_to_func(append_stb_output, &file, tga_size.width, tga_size.height, 3, pixels.data());
  return file;
}

using Tga = FileTest;
using Hdr = FileTest;

TEST_F(Tga, ReadsGrayAndColourWithAndWithoutAlphaAndRuns) {
  for (const int samples : {1, 2, 3, 4}) {
    for (const bool uses_rle : {false, true}) {
      const MultiChannelImage image =
          open_image_bytes(make_tga(make_noise_pattern(256), samples, uses_rle)).decode_plane(0);
      EXPECT_TRUE(matches_pattern(image, tga_size, samples >= 3 ? 3 : 1, make_noise_pattern(256))) << samples;
      EXPECT_TRUE(matches_validity(
          image, [&](int x, int y, int) { return samples % 2 + make_noise_pattern(256)(x, y, samples - 1); }));
    }
  }
}

TEST_F(Tga, ReadsAPaletteFromRightToLeft) {
  const std::string header = encode_little_endian(0x010100, 5) + encode_little_endian(2, 2) +
                             encode_little_endian(24, 5) + encode_little_endian(2, 2) + encode_little_endian(1, 2) +
                             "\x08\x30";
  const MultiChannelImage image =
      open_image_bytes(header + encode_big_endian(0x0C0B0A'020100, 6) + encode_big_endian(0x0001, 2)).decode_plane(0);
  EXPECT_TRUE(matches_pattern(image, {2, 1}, 3, [](int x, int, int c) { return 10 * x + c; }));
}

TEST_F(Tga, RejectsTruncationAndHandlesCorruption) {
  expect_rejects_truncation(make_tga(make_noise_pattern(256), 3, false));
  expect_rejects_truncation(make_tga(make_noise_pattern(256), 3, true));
  expect_handles_corruption(make_tga(make_constant_pattern(1), 3, true));
}

TEST_F(Hdr, PreservesLinearFloats) {
  const MultiChannelImage image = open_image_bytes(make_hdr()).decode_plane(0);
  EXPECT_TRUE(image.channels[0].is_float());
  EXPECT_TRUE(matches_pattern(image, tga_size, 3, make_noise_pattern(256)));
}

TEST_F(Hdr, RejectsTruncationAndHandlesCorruption) {
  expect_rejects_truncation(make_hdr());
  expect_handles_corruption(make_hdr());
}

}  // namespace
}  // namespace limen::test
