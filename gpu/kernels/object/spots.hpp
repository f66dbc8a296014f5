#pragma once

#include "gpu/kernels/numeric/atomics.hpp"
#include "gpu/kernels/pixel/edges.hpp"

// The functors of spot detection. The response is a scale-normalised Laplacian of Gaussian, which is positive on spots.
namespace limen {

struct SpotCriteria {
  /// The least response of a peak.
  float min_response;
  /// The least response of a peak, per unit of the standard deviation of the pixel noise around it.
  float min_response_per_noise;
  /// Of the Gaussian.
  float sigma;
  /// A spot has the pixels whose response is at least this fraction of its peak's.
  float edge_fraction;
};

/// The standard deviation of the noise in the 13 x 13 pixels around (x, y), after Immerkaer (1996). The product of the
/// second differences along x and y ignores smooth structure; those that include an invalid pixel are skipped.
template <class T>
LIMEN_HOST_DEVICE float estimate_local_noise(ImageView<const T> image, ConstBitMaskView valid, int x, int y) {
  constexpr int radius = 6;
  constexpr int column_count = 2 * radius - 1;
  constexpr float missing = std::numeric_limits<float>::quiet_NaN();
  const bool is_interior = !valid && x >= radius && x + radius < image.size.width;
  float previous[column_count] = {};
  float before_previous[column_count] = {};
  float squares[column_count] = {};
  int counts[column_count] = {};
  const int top = max_value(y - radius, 0);
  for (int row = top; row <= min_value(y + radius, image.size.height - 1); ++row) {
    float values[column_count + 2];
    if (is_interior) {
      for (int i = 0; i < column_count + 2; ++i) values[i] = float(image(x - radius + i, row));
    } else {
      for (int i = 0; i < column_count + 2; ++i) {
        const int column = x - radius + i;
        const bool is_valid = image.size.contains_point(column, row) && valid.is_valid_pixel(column, row);
        values[i] = is_valid ? float(image(column, row)) : missing;
      }
    }
    for (int i = 0; i < column_count; ++i) {
      const float current = values[i] - 2 * values[i + 1] + values[i + 2];
      const float difference = before_previous[i] - 2 * previous[i] + current;
      const float square = difference * difference;
      const bool is_complete = (row >= top + 2) & (square >= 0);
      squares[i] += is_complete ? square : 0;
      counts[i] += is_complete ? 1 : 0;
      before_previous[i] = previous[i];
      previous[i] = current;
    }
  }
  float square_sum = 0;
  int count = 0;
  for (int i = 0; i < column_count; ++i) {
    square_sum += squares[i];
    count += counts[i];
  }
  // The squares of the nine coefficients add up to 36. The floor exceeds the rounding errors of the blur.
  return max_value(std::sqrt(square_sum / float(36 * max_value(count, 1))), 1e-4F * std::abs(float(image(x, y))));
}

/// Sets the bit of each local maximum of the response that is the peak of a spot.
template <class T>
struct AcceptSpotPeak {
  /// The largest ratio of the principal curvatures (Lowe, 2004). On a ridge it is higher.
  static constexpr float max_elongation = 10;
  /// The least principal curvature, relative to that of a round spot with the least response. Noise on a ridge has
  /// less.
  static constexpr float min_curvature = 0.3F;
  /// The least excess of the response over sigma times the gradient, relative to the least response. Along the edge of
  /// a larger object the two are equal, and at the centre of a spot there is no gradient.
  static constexpr float min_gradient_margin = 0.5F;

  const uint32_t* peak_pixels;
  ImageView<const T> image;
  ConstBitMaskView valid;
  ImageView<const float> blurred;
  ImageView<const float> response;
  SpotCriteria criteria;
  uint64_t* accepted_bits;

  LIMEN_HOST_DEVICE void operator()(uint32_t index) const {
    const uint32_t pixel = peak_pixels[index];
    const float peak = response.data[pixel];
    if (!(peak > criteria.min_response)) return;
    const auto x = int(pixel % uint32_t(image.size.get_pitch()));
    const auto y = int(pixel / uint32_t(image.size.get_pitch()));

    const MirroredNeighbours<float> neighbours{response, {}, x, y};
    const float curvature_x = 2 * peak - neighbours(-1, 0) - neighbours(1, 0);
    const float curvature_y = 2 * peak - neighbours(0, -1) - neighbours(0, 1);
    const float curvature_xy = (neighbours(1, -1) + neighbours(-1, 1) - neighbours(1, 1) - neighbours(-1, -1)) / 4;
    const float mean = (curvature_x + curvature_y) / 2;
    const float half_difference = (curvature_x - curvature_y) / 2;
    const float deviation = std::sqrt(half_difference * half_difference + curvature_xy * curvature_xy);
    if (!((mean - deviation) * max_elongation > mean + deviation)) return;

    const float min_response =
        max_value(criteria.min_response, criteria.min_response_per_noise * estimate_local_noise(image, valid, x, y));
    const float gradient = SobelMagnitude{}(MirroredNeighbours<float>{blurred, {}, x, y});
    if (peak > min_response && (mean - deviation) * criteria.sigma * criteria.sigma > min_curvature * min_response &&
        peak - criteria.sigma * gradient > min_gradient_margin * min_response) {
      set_atomic_bits(accepted_bits[pixel / word_bits], uint64_t{1} << (pixel % word_bits));
    }
  }
};

/// Writes one word of LabelMap::mask and of LabelMap::run_breaks.
struct FindSpotRuns {
  ConstBitMaskView candidates;
  const float* response;
  /// For each candidate pixel, the index of the local maximum that it ascends to.
  const uint32_t* peak_indices;
  const uint64_t* accepted_bits;
  float edge_fraction;
  uint64_t* mask;
  uint64_t* run_breaks;

  LIMEN_HOST_DEVICE void operator()(uint32_t word) const {
    uint64_t spot_bits = 0;
    uint64_t break_bits = 0;
    for (uint64_t bits = candidates.data[word]; bits != 0; bits &= bits - 1) {
      const int bit = find_lowest_set_bit(bits);
      const uint32_t pixel = word * word_bits + bit;
      const uint32_t peak = peak_indices[pixel];
      if (!is_bit_set(accepted_bits, peak) || response[pixel] < edge_fraction * response[peak]) continue;
      spot_bits |= uint64_t{1} << bit;
      if (pixel > 0 && is_bit_set(candidates.data, pixel - 1) && peak_indices[pixel - 1] != peak)
        break_bits |= uint64_t{1} << bit;
    }
    mask[word] = spot_bits;
    run_breaks[word] = break_bits;
  }

  static constexpr bool is_bit_set(const uint64_t* words, uint32_t index) {
    return ((words[index / word_bits] >> (index % word_bits)) & 1) != 0;
  }
};

}  // namespace limen
