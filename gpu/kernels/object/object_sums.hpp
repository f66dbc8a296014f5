#pragma once

#include "gpu/kernels/object/runs.hpp"

// Per-object accumulators and each run's contribution to them. All sums are integers, so they are independent of thread
// order.
namespace limen {

/// A sum that may exceed 64 bits. The low and high 32 bits of the terms are summed separately, so atomic additions need
/// no carry.
struct WideSum {
  uint64_t low = 0;
  uint64_t high = 0;

  static constexpr WideSum split_value(uint64_t value) { return {value & 0xFFFFFFFF, value >> 32}; }
  constexpr double get_value() const { return double(high) * 0x1p32 + double(low); }

  constexpr void merge_accumulator(const WideSum& other, auto merge_policy) {
    merge_policy.merge_sum(low, other.low);
    merge_policy.merge_sum(high, other.high);
  }
};

/// 0 + 1 + ... + (n - 1), and the same of their squares.
constexpr uint64_t sum_integers_below(uint64_t n) { return n * (n - 1) / 2; }
constexpr uint64_t sum_squares_below(uint64_t n) { return sum_integers_below(n) * (2 * n - 1) / 3; }

struct ObjectExtents {
  uint64_t sum_x = 0;
  uint64_t sum_y = 0;
  uint32_t area = 0;
  int left = max_side;
  int top = max_side;
  int right = 0;
  int bottom = 0;

  constexpr void merge_accumulator(const ObjectExtents& other, auto merge_policy) {
    merge_policy.merge_sum(sum_x, other.sum_x);
    merge_policy.merge_sum(sum_y, other.sum_y);
    merge_policy.merge_sum(area, other.area);
    merge_policy.merge_min(left, other.left);
    merge_policy.merge_min(top, other.top);
    merge_policy.merge_max(right, other.right);
    merge_policy.merge_max(bottom, other.bottom);
  }
};

struct RunExtents {
  const Run* runs;

  constexpr ObjectExtents operator()(uint32_t index) const {
    const Run run = runs[index];
    const auto length = uint32_t(run.get_length());
    return {sum_integers_below(run.end) - sum_integers_below(run.begin),
            uint64_t{length} * run.y,
            length,
            run.begin,
            run.y,
            run.end,
            run.y + 1};
  }
};

/// Relative to the top-left corner of the bounding box, so that a small object far from the origin loses no precision.
struct SecondMoments {
  WideSum xx, xy, yy;

  constexpr void merge_accumulator(const SecondMoments& other, auto merge_policy) {
    xx.merge_accumulator(other.xx, merge_policy);
    xy.merge_accumulator(other.xy, merge_policy);
    yy.merge_accumulator(other.yy, merge_policy);
  }
};

struct RunSecondMoments {
  const Run* runs;
  const uint32_t* object_indices;
  const ObjectExtents* extents;

  constexpr SecondMoments operator()(uint32_t index) const {
    const Run run = runs[index];
    const ObjectExtents& box = extents[object_indices[index]];
    const uint64_t begin = run.begin - box.left;
    const uint64_t end = run.end - box.left;
    const uint64_t y = run.y - box.top;
    return {WideSum::split_value(sum_squares_below(end) - sum_squares_below(begin)),
            WideSum::split_value((sum_integers_below(end) - sum_integers_below(begin)) * y),
            WideSum::split_value((end - begin) * y * y)};
  }
};

/// The number of background-to-object transitions along the scan lines of each direction, for Crofton's formula.
struct InterceptCounts {
  uint64_t horizontal = 0;
  uint64_t vertical = 0;
  uint64_t diagonal = 0;

  constexpr void merge_accumulator(const InterceptCounts& other, auto merge_policy) {
    merge_policy.merge_sum(horizontal, other.horizontal);
    merge_policy.merge_sum(vertical, other.vertical);
    merge_policy.merge_sum(diagonal, other.diagonal);
  }
};

struct RunIntercepts {
  RunIndex index;
  const Run* runs;
  const uint32_t* object_indices;

  LIMEN_HOST_DEVICE InterceptCounts operator()(uint32_t run_index) const {
    const Run run = runs[run_index];
    InterceptCounts intercepts{1, uint64_t(run.get_length()), 2 * uint64_t(run.get_length())};
    const RunIndex::Span above = index.find_adjacent_runs_above(run, Connectivity::eight);
    for (uint32_t other = above.begin; other < above.end; ++other) {
      if (object_indices[other] != object_indices[run_index]) continue;
      const auto compute_overlap = [&](int shift) {
        return max_value(min_value(run.end + shift, runs[other].end) - max_value(run.begin + shift, runs[other].begin),
                         0);
      };
      intercepts.vertical -= compute_overlap(0);
      intercepts.diagonal -= compute_overlap(-1) + compute_overlap(1);
    }
    return intercepts;
  }
};

/// Sums over an object's finite pixels in one channel. Integers are summed directly; floats are quantised to integer
/// steps above the object's minimum, which a first pass computes.
struct IntensitySums {
  uint64_t sum = 0;
  WideSum squares;
  uint32_t count = 0;
  uint32_t low_key = ~0U;
  uint32_t high_key = 0;

  constexpr void merge_accumulator(const IntensitySums& other, auto merge_policy) {
    merge_policy.merge_sum(sum, other.sum);
    squares.merge_accumulator(other.squares, merge_policy);
    merge_policy.merge_sum(count, other.count);
    merge_policy.merge_min(low_key, other.low_key);
    merge_policy.merge_max(high_key, other.high_key);
  }

  /// The power of two that scales half of the object's value range to just under 2^29.
  LIMEN_HOST_DEVICE float get_steps_per_half_unit() const {
    const float half_range = decode_order_key<float>(high_key) / 2 - decode_order_key<float>(low_key) / 2;
    const int exponent = int(bit_cast<uint32_t>(half_range) >> 23 & 0xFF) - 127;
    return bit_cast<float>(clamp_value(28 - exponent + 127, 1, 254) << 23);
  }
};

/// Converts pixels to the integer codes that IntensitySums holds.
template <class T>
struct IntensityEncoder {
  float half_low = 0;
  float scale = 0;

  /// For floats, `first_pass` has the object's range. While it is null, every code is 0.
  LIMEN_HOST_DEVICE explicit IntensityEncoder(const IntensitySums* first_pass) {
    if (!std::is_floating_point_v<T> || !first_pass) return;
    half_low = decode_order_key<float>(first_pass->low_key) / 2;
    scale = first_pass->get_steps_per_half_unit();
  }

  /// The products of one run's integer pixels fit 64 bits, and need no splitting.
  static constexpr WideSum multiply_codes(uint64_t a, uint64_t b) {
    return std::is_floating_point_v<T> ? WideSum::split_value(a * b) : WideSum{uint32_t(a) * uint32_t(b), 0};
  }

  /// The sums of one finite pixel.
  LIMEN_HOST_DEVICE IntensitySums encode_pixel(T pixel) const {
    const uint32_t key = encode_order_key(pixel);
    uint64_t code = key;
    if constexpr (std::is_floating_point_v<T>) code = uint64_t(int(std::floor((pixel / 2 - half_low) * scale + 0.5F)));
    return {code, multiply_codes(code, code), 1, key, key};
  }
};

/// Converts the codes and keys of one object's IntensitySums to pixel values.
struct IntensityDecoder {
  bool is_float;
  /// The value of code 0, and the difference between consecutive codes.
  double origin;
  double step;

  LIMEN_HOST_DEVICE IntensityDecoder(const IntensitySums& sums, bool has_float_pixels)
      : is_float(has_float_pixels),
        origin(is_float ? decode_key(sums.low_key) : 0),
        step(is_float ? 2.0 / sums.get_steps_per_half_unit() : 1) {}

  LIMEN_HOST_DEVICE double decode_key(uint32_t key) const {
    return is_float ? double(decode_order_key<float>(key)) : double(key);
  }
  constexpr double decode_sum(uint64_t code_sum, uint32_t pixel_count) const {
    return origin * pixel_count + double(code_sum) * step;
  }
};

template <class T>
struct RunIntensities {
  const Run* runs;
  const uint32_t* object_indices;
  ImageView<const T> image;
  /// For floats, the result of the first pass; null during the first pass.
  const IntensitySums* first_pass;

  LIMEN_HOST_DEVICE IntensitySums operator()(uint32_t index) const {
    const Run run = runs[index];
    const T* pixels = image.get_row(run.y);
    const IntensityEncoder<T> encoder(first_pass ? first_pass + object_indices[index] : nullptr);
    IntensitySums sums;
    for (int x = run.begin; x < run.end; ++x) {
      if constexpr (std::is_floating_point_v<T>) {
        if (!(std::abs(pixels[x]) <= std::numeric_limits<float>::max())) continue;
      }
      sums.merge_accumulator(encoder.encode_pixel(pixels[x]), SerialMerge{});
    }
    return sums;
  }
};

}  // namespace limen
