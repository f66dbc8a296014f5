#pragma once

#include <variant>

#include "gpu/kernels/numeric/elementary.hpp"

// Functors of one, two or three pixels. The type that each returns is the pixel type of its result.
namespace limen {

template <class T>
struct ClosedInterval {
  T low;
  T high;

  constexpr bool operator()(T value) const { return (value >= low) & (value <= high); }
};

template <class To>
struct Convert {
  LIMEN_HOST_DEVICE To operator()(auto value) const { return round_to_type<To>(float(value)); }
};

struct InvertValue {
  template <class T>
  constexpr T operator()(T value) const {
    return std::is_floating_point_v<T> ? T(-value) : T(std::numeric_limits<T>::max() - value);
  }
};

/// Applies a gamma curve to [low, low + width]. The endpoints and values outside the interval are unchanged.
struct PowerCurve {
  float low;
  float width;
  float exponent;

  template <class T>
  LIMEN_HOST_DEVICE T operator()(T value) const {
    const float fraction = (float(value) - low) / width;
    const float mapped = low + width * compute_power(fraction, exponent);
    return round_to_type<T>(((fraction > 0) & (fraction < 1)) ? mapped : float(value));
  }
};

template <class T>
struct LookUp {
  const T* table;

  constexpr T operator()(T value) const { return table[value]; }
};

struct Clamp {
  float low;
  float high;

  constexpr float operator()(auto value) const { return clamp_value(float(value), low, high); }
};

/// Lowers the values above `level` to it, rounded down to the pixel type.
struct Truncate {
  float level;

  template <class T>
  LIMEN_HOST_DEVICE T operator()(T value) const {
    return min_value(value, round_to_type<T>(std::is_floating_point_v<T> ? level : std::floor(level)));
  }
};

struct Rescale {
  float origin;
  float factor;

  constexpr float operator()(auto value) const { return (float(value) - origin) * factor; }
};

using UnaryOp = std::variant<Convert<uint8_t>, Convert<uint16_t>, Convert<float>, InvertValue, PowerCurve, Clamp,
                             Truncate, Rescale>;

/// Integer pixels saturate at zero.
struct Subtract {
  template <class T>
  constexpr T operator()(T a, T b) const {
    if constexpr (std::is_floating_point_v<T>) {
      return a - b;
    } else {
      return T(max_value(a, b) - b);
    }
  }
};

struct SignedDifference {
  constexpr float operator()(auto a, auto b) const { return float(a) - float(b); }
};

struct Divide {
  /// Smaller divisors are clamped to this value.
  float min_divisor = 1e-30F;

  constexpr float operator()(auto a, auto b) const { return float(a) / max_value(min_divisor, float(b)); }
};

/// The Michelson contrast of a window's maximum and minimum, scaled to [0, 255].
struct RelativeContrast {
  LIMEN_HOST_DEVICE uint8_t operator()(auto high, auto low) const {
    const float sum = max_value(std::abs(float(high)) + std::abs(float(low)), 1e-30F);
    return round_to_type<uint8_t>(255 * ((float(high) - float(low)) / sum));
  }
};

using BinaryOp = std::variant<Subtract, SignedDifference, Divide, RelativeContrast>;

struct BitAnd {
  constexpr uint64_t operator()(uint64_t a, uint64_t b) const { return a & b; }
};

struct BitOr {
  constexpr uint64_t operator()(uint64_t a, uint64_t b) const { return a | b; }
};

struct BitAndNot {
  constexpr uint64_t operator()(uint64_t a, uint64_t b) const { return a & ~b; }
};

using MaskOp = std::variant<BitAnd, BitOr, BitAndNot>;

/// A weighted sum of three channels. Integer weights in thousandths make 8-bit sums exact, including rounding ties.
struct ChannelWeights {
  int red = 299;
  int green = 587;
  int blue = 114;

  template <class T>
  constexpr T operator()(T r, T g, T b) const {
    if constexpr (std::is_floating_point_v<T>) {
      // Relative to green, so that a gray pixel keeps its value exactly.
      return g * (float(red + green + blue) / 1000) + ((r - g) * (float(red) / 1000) + (b - g) * (float(blue) / 1000));
    } else {
      const int sum = max_value(red * r + green * g + blue * b + 500, 0);
      return T(min_value(uint32_t(sum) / 1000, std::numeric_limits<T>::max()));
    }
  }
};

}  // namespace limen
