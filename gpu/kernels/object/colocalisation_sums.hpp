#pragma once

#include "gpu/core/colocalisation.hpp"
#include "gpu/kernels/object/object_sums.hpp"

// The integer sums over two channels, and the coefficients of colocalisation that follow from them.
namespace limen {

struct ChannelPairSums {
  IntensitySums channels[2] = {};
  /// For each channel: the part of its sum, and the number of pixels, in the other channel's mask.
  uint64_t overlap_sums[2] = {};
  uint32_t overlap_counts[2] = {};
  WideSum products = {};

  constexpr void merge_accumulator(const ChannelPairSums& other, auto merge_policy) {
    for (int i = 0; i < 2; ++i) {
      channels[i].merge_accumulator(other.channels[i], merge_policy);
      merge_policy.merge_sum(overlap_sums[i], other.overlap_sums[i]);
      merge_policy.merge_sum(overlap_counts[i], other.overlap_counts[i]);
    }
    products.merge_accumulator(other.products, merge_policy);
  }
};

template <class T>
struct RunChannelPairSums {
  const Run* runs;
  const uint32_t* object_indices;
  ImageView<const T> images[2];
  ConstBitMaskView masks[2];
  /// May be null. Both images are finite where it is set.
  ConstBitMaskView valid;
  /// As in RunIntensities.
  const ChannelPairSums* first_pass;

  LIMEN_HOST_DEVICE ChannelPairSums operator()(uint32_t index) const {
    const Run run = runs[index];
    const ChannelPairSums* const ranges = first_pass ? first_pass + object_indices[index] : nullptr;
    const IntensityEncoder<T> encoders[2]{IntensityEncoder<T>(ranges ? &ranges->channels[0] : nullptr),
                                          IntensityEncoder<T>(ranges ? &ranges->channels[1] : nullptr)};
    ChannelPairSums sums;
    for (int word = run.begin / word_bits; word * word_bits < run.end; ++word) {
      const int left = word * word_bits;
      const uint64_t valid_bits = valid ? valid.get_row(run.y)[word] : ~uint64_t{0};
      const uint64_t mask_bits[2]{masks[0].get_row(run.y)[word], masks[1].get_row(run.y)[word]};
      const T* const pixels[2]{&images[0](left, run.y), &images[1](left, run.y)};
      uint64_t bits = valid_bits & make_bit_range(max_value(run.begin - left, 0), min_value(run.end - 1 - left, 63));
      for (int i = 0; i < 2; ++i) sums.overlap_counts[i] += count_set_bits(bits & mask_bits[1 - i]);
      for (; bits != 0; bits &= bits - 1) {
        const int x = find_lowest_set_bit(bits);
        const IntensitySums first = encoders[0].encode_pixel(pixels[0][x]);
        const IntensitySums second = encoders[1].encode_pixel(pixels[1][x]);
        sums.merge_accumulator({{first, second},
                                {first.sum * (mask_bits[1] >> x & 1), second.sum * (mask_bits[0] >> x & 1)},
                                {},
                                encoders[0].multiply_codes(first.sum, second.sum)},
                               SerialMerge{});
      }
    }
    return sums;
  }
};

/// Writes one run for each mask word, so that an entire plane is summed in parallel.
struct WriteWordRuns {
  Size size;
  Run* runs;

  constexpr void operator()(int word, int y) const {
    runs[size_t(y) * size.get_words_per_row() + word] = {y, word * word_bits,
                                                         min_value((word + 1) * word_bits, size.width)};
  }
};

struct ComputeColocalisation {
  static constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

  const ChannelPairSums* sums;
  bool is_float;
  /// Added to each channel's values.
  double value_offsets[2];
  Colocalisation* results;

  /// The covariance times the squared pixel count. The difference is exact, so it is 0 for a constant channel.
  static LIMEN_HOST_DEVICE double compute_comoment(const IntensitySums& a, const IntensitySums& b, WideSum products) {
    using Wide = unsigned __int128;
    const Wide minuend = ((Wide{products.high} << 32) + products.low) * a.count;
    const Wide subtrahend = Wide{a.sum} * b.sum;
    const Wide difference = minuend < subtrahend ? subtrahend - minuend : minuend - subtrahend;
    const double magnitude = double(uint64_t(difference >> 64)) * 0x1p64 + double(uint64_t(difference));
    return minuend < subtrahend ? -magnitude : magnitude;
  }

  LIMEN_HOST_DEVICE double compute_manders(const ChannelPairSums& pair, int index) const {
    const IntensitySums& channel = pair.channels[index];
    const IntensityDecoder decoder(channel, is_float);
    const double offset = value_offsets[index];
    if (channel.count == 0 || decoder.decode_key(channel.low_key) + offset < 0) return undefined;
    const auto decode_sum = [&](uint64_t sum, uint32_t count) {
      return decoder.decode_sum(sum, count) + offset * count;
    };
    const double total = decode_sum(channel.sum, channel.count);
    return total > 0 ? decode_sum(pair.overlap_sums[index], pair.overlap_counts[index]) / total : undefined;
  }

  LIMEN_HOST_DEVICE void operator()(uint32_t object) const {
    const ChannelPairSums& pair = sums[object];
    const IntensitySums& first = pair.channels[0];
    const IntensitySums& second = pair.channels[1];
    Colocalisation& result = results[object];
    for (int i = 0; i < 2; ++i) {
      result.overlaps[i] = first.count > 0 ? double(pair.overlap_counts[i]) / first.count : undefined;
      result.manders[i] = compute_manders(pair, i);
    }
    const double norm =
        std::sqrt(compute_comoment(first, first, first.squares) * compute_comoment(second, second, second.squares));
    result.pearson = norm > 0 ? clamp_value(compute_comoment(first, second, pair.products) / norm, -1, 1) : undefined;
  }
};

}  // namespace limen
