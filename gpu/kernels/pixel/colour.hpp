#pragma once

#include "gpu/kernels/numeric/elementary.hpp"

namespace limen {

struct Hsv {
  /// 0 to 179.
  int hue;
  /// 0 to 255.
  int saturation;
  float value;
};

template <class T>
LIMEN_HOST_DEVICE Hsv convert_to_hsv(T red, T green, T blue) {
  const auto r = float(red);
  const auto g = float(green);
  const auto b = float(blue);
  const float value = max_value(r, max_value(g, b));
  const float chroma = value - min_value(r, min_value(g, b));
  const float hue_numerator = value == r ? g - b : value == g ? b - r + 2 * chroma : r - g + 4 * chroma;
  int hue = 0;
  int saturation = 0;
  if constexpr (sizeof(T) == 1) {
    // Match OpenCV, which multiplies by reciprocals with 12 fractional bits; users' HSV ranges are tuned to its
    // results.
    const auto scale_ratio = [](float numerator, float scale, float denominator) {
      return (int(numerator) * int(std::rint(scale * 4096 / max_value(denominator, 1))) + 2048) >> 12;
    };
    hue = scale_ratio(hue_numerator, 30, chroma);
    saturation = scale_ratio(chroma, 255, value);
  } else {
    hue = int(clamp_value(30 * (hue_numerator / max_value(chroma, 1e-30F)) + 30.5F, 0, 181)) - 30;
    saturation = round_to_type<uint8_t>(255 * (chroma / max_value(value, 1e-30F)));
  }
  return {hue < 0 ? hue + 180 : hue, saturation, value};
}

struct Lab {
  float lightness;
  float a;
  float b;
};

/// Converts sRGB in [0, 1]. Rounds to 0.01, so that white has a lightness of exactly 100 and gray has a = b = 0.
LIMEN_HOST_DEVICE inline Lab convert_to_lab(float red, float green, float blue) {
  const auto linearise_srgb = [](float encoded) {
    encoded = clamp_value(encoded, 0, 1);
    const float power_term = compute_power((encoded + 0.055F) * (1 / 1.055F), 2.4F);
    return encoded > 0.04045F ? power_term : encoded * (1 / 12.92F);
  };
  const auto apply_lab_curve = [](float fraction) {
    const float root = compute_power(fraction, 1.F / 3);
    return fraction > 0.008856F ? root : 7.787F * fraction + 16.F / 116;
  };
  const auto round_to_hundredths = [](float value) { return std::rint(value * 100) / 100; };
  const float r = linearise_srgb(red);
  const float g = linearise_srgb(green);
  const float b = linearise_srgb(blue);
  // The sRGB-to-XYZ matrix, with each row divided by its sum (the D65 white point).
  const float x = apply_lab_curve(0.433953F * r + 0.376219F * g + 0.189828F * b);
  const float y = apply_lab_curve(0.212671F * r + 0.715160F * g + 0.072169F * b);
  const float z = apply_lab_curve(0.017758F * r + 0.109476F * g + 0.872766F * b);
  return {round_to_hundredths(116 * y - 16), round_to_hundredths(500 * (x - y)), round_to_hundredths(200 * (y - z))};
}

}  // namespace limen
