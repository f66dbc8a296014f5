#pragma once

#include <cmath>

// Rounding to numbers with few significant digits.
namespace limen {

inline double round_down_to_power_of_ten(double value) { return std::pow(10, std::floor(std::log10(value))); }

/// Rounds `value` to the nearest multiple of `unit`. Adding 0.0 turns -0 into 0.
inline double round_to_multiple(double value, double unit) { return std::round(value / unit) * unit + 0.0; }

/// Rounds `value` to the nearest of 1, 2 or 5 times a power of ten.
inline double round_to_nice_number(double value) {
  const double power = round_down_to_power_of_ten(value);
  const double mantissa = value / power;
  return power * (mantissa < 1.5 ? 1 : mantissa < 3.5 ? 2 : mantissa < 7.5 ? 5 : 10);
}

}  // namespace limen
