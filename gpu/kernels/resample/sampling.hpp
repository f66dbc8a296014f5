#pragma once

#include <utility>

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"
#include "gpu/kernels/object/runs.hpp"

namespace limen {

/// The pixels that one screen sample covers along one axis. Only the first and last can be partially covered.
struct PixelSpan {
  int first = 0;
  int last = -1;
  float first_weight = 1;
  float last_weight = 1;

  /// The span [start, start + length), clipped to an axis of `size` pixels.
  static PixelSpan make_span(double start, double length, int size) {
    const double centre = start + length / 2;
    if (length <= 1) return centre >= 0 && centre < size ? PixelSpan{int(centre), int(centre)} : PixelSpan{};
    const double begin = max_value(start, 0);
    const double end = min_value(start + length, size);
    if (end - begin < 1e-6) return {};
    const int first = int(begin);
    const int last = int(std::ceil(end)) - 1;
    return first == last ? PixelSpan{first, last} : PixelSpan{first, last, float(first + 1 - begin), float(end - last)};
  }

  constexpr bool is_empty() const { return last < first; }
  constexpr float get_weight(int pixel) const {
    return pixel == first ? first_weight : pixel == last ? last_weight : 1;
  }
  constexpr float get_total_weight() const { return float(last - first - 1) + first_weight + last_weight; }
};

template <class T>
struct SampleImage {
  ImageView<const T> image;
  ConstBitMaskView valid;
  const PixelSpan* columns;
  const PixelSpan* rows;
  ImageView<float> samples;

  constexpr void operator()(int column, int row) const {
    const PixelSpan x_span = columns[column];
    const PixelSpan y_span = rows[row];
    float sum = 0;
    float total = 0;
    for (int y = y_span.first; y <= y_span.last && !x_span.is_empty(); ++y) {
      const T* pixels = image.get_row(y);
      if (valid) {
        for (int x = x_span.first; x <= x_span.last; ++x) {
          const float weight = y_span.get_weight(y) * x_span.get_weight(x);
          if (valid(x, y)) sum += weight * pixels[x], total += weight;
        }
      } else {
        float row_sum = x_span.first_weight * pixels[x_span.first];
        for (int x = x_span.first + 1; x < x_span.last; ++x) row_sum += pixels[x];
        if (x_span.last > x_span.first) row_sum += x_span.last_weight * pixels[x_span.last];
        sum += y_span.get_weight(y) * row_sum;
        total += y_span.get_weight(y) * x_span.get_total_weight();
      }
    }
    samples(column, row) = total > 0 ? sum / total : std::numeric_limits<float>::quiet_NaN();
  }
};

struct SampleMask {
  ConstBitMaskView mask;
  const PixelSpan* columns;
  const PixelSpan* rows;
  ImageView<uint8_t> samples;

  LIMEN_HOST_DEVICE void operator()(int column, int row) const {
    const PixelSpan x_span = columns[column];
    const PixelSpan y_span = rows[row];
    if (x_span.is_empty() || y_span.is_empty()) {
      samples(column, row) = 0;
      return;
    }
    float covered = 0;
    for (int word = x_span.first >> 6; word <= x_span.last >> 6; ++word) {
      const int first = x_span.first - word * word_bits;
      const int last = x_span.last - word * word_bits;
      const uint64_t span_mask = make_bit_range(max_value(first, 0), min_value(last, 63));
      for (int y = y_span.first; y <= y_span.last; ++y) {
        const uint64_t bits = mask.get_row(y)[word] & span_mask;
        if (bits == 0) continue;
        auto set_count = float(count_set_bits(bits));
        if (first >= 0) set_count -= float(int(bits >> first) & 1) * (1 - x_span.first_weight);
        if (last < word_bits) set_count -= float(int(bits >> last) & 1) * (1 - x_span.last_weight);
        covered += y_span.get_weight(y) * set_count;
      }
    }
    samples(column, row) =
        covered > 0 ? round_to_type<uint8_t>(255 * covered / (x_span.get_total_weight() * y_span.get_total_weight()))
                    : 0;
  }
};

/// SampleMask for samples of many pixels. It gives each pixel to the sample that holds its centre, which is too small a
/// difference to see, and so needs no weights and no branch in its inner loop.
struct SampleMaskCoarsely : SampleMask {
  static constexpr double max_zoom = 0.25;

  /// The first pixel and the number of pixels. A span at the image's edge keeps at least one.
  static constexpr std::pair<int, int> round_span(PixelSpan span) {
    const int first = min_value(span.first + int(span.first_weight < 0.5F), span.last);
    return {first, max_value(span.last + int(span.last_weight > 0.5F) - first, 1)};
  }

  static LIMEN_HOST_DEVICE uint8_t compute_coverage(float set_count, int width, int height) {
    return round_to_type<uint8_t>(255 * set_count / (float(width) * float(height)));
  }

  LIMEN_HOST_DEVICE void operator()(int column, int row) const {
    if (columns[column].is_empty() || rows[row].is_empty()) {
      samples(column, row) = 0;
      return;
    }
    const auto [left, width] = round_span(columns[column]);
    const auto [top, height] = round_span(rows[row]);
    const size_t stride = mask.size.get_words_per_row();
    uint64_t set_count = 0;
    for (int x = left; x < left + width; x += word_bits) {
      // Up to 64 pixels lie in two words, at different bit positions.
      const int end = min_value(x + word_bits, left + width) - (x & ~63);
      const uint64_t first_mask = make_bit_range(x & 63, min_value(end, word_bits) - 1);
      const uint64_t second_mask = (uint64_t{1} << max_value(end - word_bits, 0)) - 1;
      const size_t second = end > word_bits;
      const uint64_t* words = mask.get_row(top) + (x >> 6);
      for (int i = 0; i < height; ++i, words += stride)
        set_count += count_set_bits((words[0] & first_mask) | (words[second] & second_mask));
    }
    samples(column, row) = compute_coverage(float(int64_t(set_count)), width, height);
  }
};

struct SampleLabels {
  RunIndex index;
  const uint32_t* object_indices;
  const PixelSpan* columns;
  const PixelSpan* rows;
  ImageView<uint32_t> samples;

  LIMEN_HOST_DEVICE uint32_t find_first_label(PixelSpan x_span, PixelSpan y_span) const {
    for (int y = y_span.first; y <= y_span.last && !x_span.is_empty(); ++y) {
      for (int word = x_span.first >> 6; word <= x_span.last >> 6; ++word) {
        const int x = word * word_bits;
        const uint64_t span_mask = make_bit_range(max_value(x_span.first - x, 0), min_value(x_span.last - x, 63));
        const uint64_t bits = index.mask.get_row(y)[word] & span_mask;
        if (bits != 0) return object_indices[index.count_runs_up_to(x + find_lowest_set_bit(bits), y) - 1] + 1;
      }
    }
    return 0;
  }

  LIMEN_HOST_DEVICE void operator()(int column, int row) const {
    samples(column, row) = find_first_label(columns[column], rows[row]);
  }
};

template <class T>
struct GatherPixels {
  const T* pixels;
  const uint32_t* pixel_indices;
  float* values;

  constexpr void operator()(uint32_t i) const { values[i] = float(pixels[pixel_indices[i]]); }
};

}  // namespace limen
