#pragma once

#include <numbers>

#include "gpu/core/scalar.hpp"

// The C library and CUDA round these functions differently. These versions use only basic arithmetic, so they are
// bit-identical on both back ends, and they vectorise.
namespace limen {

/// For a positive, normal `x`.
LIMEN_HOST_DEVICE inline float compute_log2(float x) {
  const int bits = bit_cast<int>(x);
  // Reduce the mantissa to [sqrt(1/2), sqrt(2)), where the atanh series converges quickly.
  const int exponent = (bits - 0x3F3504F3) >> 23;
  const auto mantissa = bit_cast<float>(uint32_t(bits) - (uint32_t(exponent) << 23));
  const float s = (mantissa - 1) / (mantissa + 1);
  const float t = s * s;
  const float series = 1 + t * (1.F / 3 + t * (1.F / 5 + t * (1.F / 7 + t * (1.F / 9))));
  return float(exponent) + 2 * std::numbers::log2e_v<float> * s * series;
}

/// Clamps `x` to [-125, 126], so that the result is a normal float.
LIMEN_HOST_DEVICE inline float compute_exp2(float x) {
  x = clamp_value(x, -125, 126);
  const int integer_part = int(x + 127.5F) - 127;
  const float t = (x - float(integer_part)) * std::numbers::ln2_v<float>;
  const float series =
      1 +
      t * (1 + t * (1.F / 2 + t * (1.F / 6 + t * (1.F / 24 + t * (1.F / 120 + t * (1.F / 720 + t * (1.F / 5040)))))));
  return series * bit_cast<float>((integer_part + 127) << 23);
}

LIMEN_HOST_DEVICE inline float compute_power(float base, float exponent) {
  return compute_exp2(exponent * compute_log2(max_value(1e-37F, base)));
}

/// atan2: from -pi (excluded) to pi, and 0 at the origin.
LIMEN_HOST_DEVICE inline double compute_atan2(double y, double x) {
  constexpr double pi = std::numbers::pi;
  if (y == 0) return x < 0 ? pi : 0;
  if (x == 0) return y < 0 ? -pi / 2 : pi / 2;
  // Halving the angle three times leaves a tangent under 0.2.
  double tangent = std::abs(y / x);
  for (int i = 0; i < 3; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double series = 0;
  for (int k = 21; k > 0; k -= 2) series = 1.0 / k - tangent * tangent * series;
  const double angle = x < 0 ? pi - 8 * tangent * series : 8 * tangent * series;
  return y < 0 ? -angle : angle;
}

}  // namespace limen
