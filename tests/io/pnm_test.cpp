#include <bit>
#include <format>

#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

constexpr Size pnm_size{13, 7};

std::string encode_binary_pnm_data(const Pattern& pattern, int samples, int bits) {
  std::string data;
  for (int y = 0; y < pnm_size.height; ++y) data += pack_pattern_row(pattern, y, pnm_size.width, samples, bits);
  return data;
}

std::string encode_plain_pnm_data(const Pattern& pattern, int samples, std::string_view separator) {
  std::string data;
  for (int i = 0; i < int(pnm_size.get_area()) * samples; ++i) {
    data += std::format("{}{}", pattern(i / samples % pnm_size.width, i / samples / pnm_size.width, i % samples),
                        separator);
  }
  return data;
}

using Pnm = FileTest;

TEST_F(Pnm, PreservesGrayAndColourValuesInBinaryAndPlainFormats) {
  for (const int samples : {1, 3}) {
    for (const int max_sample_value : {255, 4095, 65535}) {
      const Pattern pattern = make_noise_pattern(max_sample_value + 1);
      const auto make_header = [&](int type) {
        return std::format("P{}\n# note\n13 7 #5\n{}\n", type + samples / 3, max_sample_value);
      };
      EXPECT_TRUE(matches_pattern(
          open_image_bytes(make_header(5) + encode_binary_pnm_data(pattern, samples, max_sample_value > 255 ? 16 : 8))
              .decode_plane(0),
          pnm_size, samples, pattern));
      EXPECT_TRUE(matches_pattern(
          open_image_bytes(make_header(2) + encode_plain_pnm_data(pattern, samples, " \r\n")).decode_plane(0), pnm_size,
          samples, pattern));
    }
  }
}

TEST_F(Pnm, BitmapValueOneDecodesToBlack) {
  const Pattern get_expected_value = [](int x, int y, int) { return 255 - 255 * make_noise_pattern(2)(x, y, 0); };
  EXPECT_TRUE(matches_pattern(
      open_image_bytes("P4 13 7\n" + encode_binary_pnm_data(make_noise_pattern(2), 1, 1)).decode_plane(0), pnm_size, 1,
      get_expected_value));
  EXPECT_TRUE(matches_pattern(
      open_image_bytes("P1 13 7\n" + encode_plain_pnm_data(make_noise_pattern(2), 1, "")).decode_plane(0), pnm_size, 1,
      get_expected_value));
}

TEST_F(Pnm, ScalesSubByteValuesToEightBits) {
  const MultiChannelImage image =
      open_image_bytes("P5 13 7 100\n" + encode_binary_pnm_data(make_noise_pattern(101), 1, 8)).decode_plane(0);
  EXPECT_TRUE(matches_pattern(
      image, pnm_size, 1, [](int x, int y, int) { return make_noise_pattern(101)(x, y, 0) * 2.55; }, 0.501));
}

TEST_F(Pnm, CrLfHeaderDoesNotShiftPixels) {
  EXPECT_TRUE(matches_pattern(
      open_image_bytes("P5\r\n13 7\r\n65535\r\n" + encode_binary_pnm_data(make_noise_pattern(65536), 1, 16))
          .decode_plane(0),
      pnm_size, 1, make_noise_pattern(65536)));
}

TEST_F(Pnm, ReadsPamAndPfm) {
  const std::string header = "P7\nWIDTH 13\nHEIGHT 7\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n";
  const MultiChannelImage pam =
      open_image_bytes(header + encode_binary_pnm_data(make_noise_pattern(3), 2, 8)).decode_plane(0);
  EXPECT_TRUE(matches_pattern(pam, pnm_size, 1, make_noise_pattern(3)));
  EXPECT_TRUE(matches_validity(pam, [](int x, int y, int) { return make_noise_pattern(3)(x, y, 1); }));

  const std::string bottom_up_rows =
      encode_little_endian(std::bit_cast<uint32_t>(1.5F), 4) + encode_little_endian(std::bit_cast<uint32_t>(0.5F), 4);
  EXPECT_TRUE(matches_pattern(open_image_bytes("Pf\n1 2\n-1.0\n" + bottom_up_rows).decode_plane(0), {1, 2}, 1,
                              [](int, int y, int) { return y + 0.5; }));
}

TEST_F(Pnm, EachImageOfAFileIsAPlane) {
  using Planes = std::vector<std::vector<float>>;
  EXPECT_EQ(get_first_pixels(open_image_bytes("P5 1 1 255\naP5 1 1 255\nP\nP5\r\n1 1\r\n255\r\ncP5 1 1 255\nd\n")),
            (Planes{{'a'}, {'P'}, {'c'}, {'d'}}));
  const ImageFile mixed = open_image_bytes("P2 1 1 255 7 # P2\nP3 1 1 255 1 2 3\n");
  EXPECT_EQ(get_first_pixels(mixed), (Planes{{7}, {1, 2, 3}}));
  EXPECT_FALSE(mixed.get_info().is_uniform);
  EXPECT_THAT(get_read_error(write_test_file("a", "P5 1 1 255\naP5 2 2 255\nb")), HasSubstr("cut off"));
}

TEST_F(Pnm, RejectsInvalidFiles) {
  EXPECT_THAT(get_read_error(write_test_file("a", "P2 2 1 10 3 11\n")), HasSubstr("11, above its highest value of 10"));
  EXPECT_THAT(get_read_error(write_test_file("a", "P2 2 1 10 3 x\n")), HasSubstr("'x' where a number belongs"));
  EXPECT_THAT(get_read_error(write_test_file("a", "P5 99999999999 1 255 x")), HasSubstr("past the limit"));
  expect_rejects_truncation("P5 13 7 255\n" + encode_binary_pnm_data(make_noise_pattern(256), 1, 8));
  expect_rejects_truncation("P2 13 7 255\n" + encode_plain_pnm_data(make_noise_pattern(256), 1, " "), 4);
  expect_handles_corruption("P3 1 2 255\n1 2 3 4 5 6\n");
}

}  // namespace
}  // namespace limen::test
