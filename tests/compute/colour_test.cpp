#include "gpu/kernels/pixel/colour.hpp"

#include <gtest/gtest.h>

namespace limen {
namespace {

TEST(Colour, HsvMatchesOpenCvForAll8BitColours) {
  uint64_t checksum = 0;
  for (uint64_t rgb = 0; rgb < 1 << 24; ++rgb) {
    const Hsv hsv = convert_to_hsv(uint8_t(rgb >> 16), uint8_t(rgb >> 8), uint8_t(rgb));
    checksum += uint64_t(hsv.hue * 256 + hsv.saturation) * (rgb * rgb + 1);
  }
  // The same sum over the output of OpenCV 5.1.0's cvtColor(COLOR_RGB2HSV).
  EXPECT_EQ(checksum, 7251889232176661071U);
}

TEST(Colour, GraysAreNeutralInLab) {
  for (int gray = 0; gray < 256; ++gray) {
    const float fraction = float(gray) / 255;
    EXPECT_EQ(convert_to_lab(fraction, fraction, fraction).a, 0);
    EXPECT_EQ(convert_to_lab(fraction, fraction, fraction).b, 0);
  }
  EXPECT_EQ(convert_to_lab(0, 0, 0).lightness, 0);
  EXPECT_EQ(convert_to_lab(1, 1, 1).lightness, 100);
}

}  // namespace
}  // namespace limen
