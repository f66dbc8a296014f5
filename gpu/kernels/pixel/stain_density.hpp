#pragma once

#include "gpu/kernels/numeric/elementary.hpp"

namespace limen {

/// Smaller transmittances are clamped to this one, so that black has the same finite density at every bit depth.
inline constexpr float min_transmittance = 1.F / 255;

/// One stain's optical density: a weighted sum of the logarithms of three channels' transmittances.
struct StainDensity {
  /// The reciprocal of the background's value in each channel.
  float scales[3];
  /// Of each channel's base-2 logarithm.
  float weights[3];

  /// NaN if a channel is not finite.
  template <class T>
  LIMEN_HOST_DEVICE float operator()(T red, T green, T blue) const {
    const float density = compute_term(red, 0) + compute_term(green, 1) + compute_term(blue, 2);
    if constexpr (std::is_floating_point_v<T>) {
      return density + (0 * red + 0 * green + 0 * blue);
    } else {
      return density;
    }
  }

  LIMEN_HOST_DEVICE float compute_term(float value, int channel) const {
    return weights[channel] * compute_log2(clamp_value(value * scales[channel], min_transmittance, 1e6F));
  }
};

/// StainDensity of 8-bit pixels, from a table of its terms: `table_size` for each channel.
struct TabulatedStainDensity {
  static constexpr int table_size = 256;

  const float* terms;

  constexpr float operator()(uint8_t red, uint8_t green, uint8_t blue) const {
    return terms[red] + terms[table_size + green] + terms[2 * table_size + blue];
  }
};

}  // namespace limen
