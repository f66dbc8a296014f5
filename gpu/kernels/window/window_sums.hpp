#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

// Window statistics from integer sums. Integer sliding sums have no rounding drift and are independent of order, so
// both back ends give bit-identical results.
namespace limen {

inline constexpr int max_window_radius = 1000;

/// Maps float pixels to 20-bit integers. The step is a power of two, so integer values are preserved exactly.
struct Quantizer {
  static constexpr int level_count = 1 << 20;

  float origin = 0;
  float step = 1;
  float steps_per_unit = 1;

  static Quantizer make_for_range(double low, double high) {
    const int exponent = high > low ? max_value(int(std::ceil(std::log2((high - low) / (level_count - 2)))), -120) : 0;
    return {float(low), std::ldexp(1.F, exponent), std::ldexp(1.F, -exponent)};
  }

  template <class T>
  constexpr uint32_t encode_pixel(T pixel) const {
    if constexpr (std::is_floating_point_v<T>) {
      return uint32_t(int(clamp_value((pixel - origin) * steps_per_unit + 0.5F, 0, level_count - 1)));
    } else {
      return pixel;
    }
  }

  template <class T>
  constexpr float decode_value(float code) const {
    return std::is_floating_point_v<T> ? origin + code * step : code;
  }
};

/// A square of side 2 * radius + 1 around each pixel.
struct Window {
  int radius = 1;
  /// The pixels to include; all pixels if the mask is null.
  ConstBitMaskView valid;
  Quantizer quantizer;

  constexpr int get_side_length() const { return 2 * radius + 1; }
};

/// A pixel's value and the statistics of the valid pixels in its window.
enum class Statistic { mean, deviation, count };

struct WindowStats {
  float value;
  float mean;
  float deviation;
  int count;

  constexpr float get_statistic(Statistic statistic) const {
    return statistic == Statistic::mean ? mean : statistic == Statistic::deviation ? deviation : float(count);
  }
};

/// The sums may wrap around; only their differences are used, and those fit `Word`.
template <class Word>
struct alignas(2 * sizeof(Word)) WindowSums {
  /// 64-bit sums store the pixel count in the bits of `values` from this position up.
  static constexpr int count_shift = 42;
  static constexpr bool has_count = sizeof(Word) == 8;

  Word values;
  Word squares;

  static constexpr WindowSums make_pixel_sums(uint32_t code, bool is_valid) {
    if constexpr (has_count) {
      const uint32_t masked_code = is_valid ? code : 0;
      return {masked_code | (Word(is_valid) << count_shift), Word(masked_code) * masked_code};
    } else {
      return {code, code * code};
    }
  }

  constexpr WindowSums operator+(WindowSums other) const { return {values + other.values, squares + other.squares}; }
  constexpr WindowSums operator-(WindowSums other) const { return {values - other.values, squares - other.squares}; }

  template <class T>
  LIMEN_HOST_DEVICE WindowStats compute_stats(T pixel, const Window& window) const {
    using Signed = std::make_signed_t<Word>;
    int count = window.get_side_length() * window.get_side_length();
    Word sum = values;
    if constexpr (has_count) {
      count = int(values >> count_shift);
      sum &= (Word{1} << count_shift) - 1;
    }
    // Moments about an integer near the mean are exact and small, which avoids catastrophic cancellation in float.
    const float inverse_count = 1 / float(max_value(count, 1));
    const int pivot = int(float(Signed(sum)) * inverse_count);
    const Word first_moment = sum - Word(count) * Word(pivot);
    const Word second_moment = squares - Word(pivot) * (sum + first_moment);
    const float offset = float(int(first_moment)) * inverse_count;
    const float variance = max_value(float(Signed(second_moment)) * inverse_count - offset * offset, 0);
    const Quantizer& quantizer = window.quantizer;
    return {quantizer.decode_value<T>(float(int(quantizer.encode_pixel(pixel)))),
            quantizer.decode_value<T>(float(pivot) + offset),
            std::sqrt(variance) * (std::is_floating_point_v<T> ? quantizer.step : 1), count};
  }
};

/// Calls `callback` with a zero value of the narrowest WindowSums type that can sum `window` over pixels of type T.
template <class T>
void dispatch_sum_type(const Window& window, auto&& callback) {
  if constexpr (sizeof(T) == 1) {
    if (window.radius <= 128 && !window.valid) return callback(WindowSums<uint32_t>{});
  }
  callback(WindowSums<uint64_t>{});
}

}  // namespace limen
