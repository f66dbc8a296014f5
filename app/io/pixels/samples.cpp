#include "app/io/pixels/samples.hpp"

#include <cmath>
#include <cstring>

namespace limen {
namespace {

template <class Word, class Value, class T>
void unpack_words(const uint8_t* __restrict stored, std::endian order, size_t count, T* __restrict out) {
  const auto load_word = [&](size_t i) {
    Word bits;
    std::memcpy(&bits, stored + i * sizeof(Word), sizeof(Word));
    return bits;
  };
  if (order == std::endian::native) {
    for (size_t i = 0; i < count; ++i) out[i] = T(std::bit_cast<Value>(load_word(i)));
  } else {
    for (size_t i = 0; i < count; ++i) out[i] = T(std::bit_cast<Value>(std::byteswap(load_word(i))));
  }
}

template <class Word>
void unpack_integers(const uint8_t* stored, SampleFormat format, size_t count, float* out) {
  if (format.kind == SampleKind::signed_integer) {
    unpack_words<Word, std::make_signed_t<Word>>(stored, format.byte_order, count, out);
  } else {
    unpack_words<Word, Word>(stored, format.byte_order, count, out);
  }
}

void unpack_half_words(const uint8_t* __restrict stored, SampleFormat format, size_t count, float* __restrict out) {
  const bool is_swapped = format.byte_order != std::endian::native;
  const int shift = 32 * format.word_index;
  for (size_t i = 0; i < count; ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, stored + i * sizeof(bits), sizeof(bits));
    out[i] = std::bit_cast<float>(uint32_t((is_swapped ? std::byteswap(bits) : bits) >> shift));
  }
}

/// Samples of 1, 2 or 4 bits, a byte at a time.
template <int Bits>
void unpack_sub_byte_samples(const uint8_t* stored, size_t count, uint8_t* out) {
  constexpr size_t samples_per_byte = 8 / Bits;
  static constexpr auto table = [] {
    std::array<std::array<uint8_t, samples_per_byte>, 256> parts{};
    for (size_t byte = 0; byte < parts.size(); ++byte) {
      for (size_t i = 0; i < samples_per_byte; ++i) parts[byte][i] = byte >> (8 - Bits * (i + 1)) & ((1 << Bits) - 1);
    }
    return parts;
  }();
  for (; count >= samples_per_byte; count -= samples_per_byte, out += samples_per_byte)
    std::memcpy(out, table[*stored++].data(), samples_per_byte);
  if (count > 0) std::memcpy(out, table[*stored].data(), count);
}

/// Decodes a float whose `width` is 16 or 24 bits.
float decode_small_float(uint32_t bits, int width) {
  const int fraction_bits = width == 16 ? 10 : 16;
  const uint32_t max_exponent = (1U << (width - 1 - fraction_bits)) - 1;
  const uint32_t exponent = bits >> fraction_bits & max_exponent;
  const uint32_t fraction = bits & ((1U << fraction_bits) - 1);
  const uint32_t significand = exponent == 0 ? fraction : fraction | 1U << fraction_bits;
  const auto scale = std::bit_cast<float>((std::max(exponent, 1U) + 127 - max_exponent / 2 - fraction_bits) << 23);
  const float magnitude = exponent < max_exponent ? float(significand) * scale : fraction == 0 ? INFINITY : NAN;
  return (bits >> (width - 1)) != 0 ? -magnitude : magnitude;
}

/// Handles any sample width up to 64 bits.
template <class T>
void unpack_bit_stream(const uint8_t* stored, SampleFormat format, size_t count, T* out) {
  const int unused_bit_count = 64 - format.bits;
  const bool is_byte_swapped = format.bits % 8 == 0 && format.byte_order == std::endian::little;
  unsigned __int128 buffer = 0;
  int buffered_bit_count = 0;
  for (size_t i = 0; i < count; ++i) {
    for (; buffered_bit_count < format.bits; buffered_bit_count += 8) buffer = buffer << 8 | *stored++;
    buffered_bit_count -= format.bits;
    uint64_t left_aligned = uint64_t(buffer >> buffered_bit_count) << unused_bit_count;
    if (is_byte_swapped) left_aligned = std::byteswap(left_aligned) << unused_bit_count;
    if (std::is_floating_point_v<T> && format.is_wide_integer()) {
      const uint64_t value = format.kind == SampleKind::signed_integer
                                 ? uint64_t(int64_t(left_aligned) >> unused_bit_count)
                                 : left_aligned >> unused_bit_count;
      out[i] = T(std::bit_cast<float>(uint32_t(value >> 32 * format.word_index)));
      continue;
    }
    switch (format.kind) {
      case SampleKind::unsigned_integer: out[i] = T(left_aligned >> unused_bit_count); break;
      case SampleKind::signed_integer: out[i] = T(int64_t(left_aligned) >> unused_bit_count); break;
      case SampleKind::floating_point:
        out[i] = T(decode_small_float(left_aligned >> unused_bit_count, format.bits));
        break;
    }
  }
}

bool unpack_common_format(const uint8_t* stored, SampleFormat format, size_t count, uint8_t* out) {
  if (format.bits == 8) return std::memcpy(out, stored, count) != nullptr;
  return dispatch_constant<1, 2, 4>(format.bits, [&](auto bits) { unpack_sub_byte_samples<bits>(stored, count, out); });
}

bool unpack_common_format(const uint8_t* stored, SampleFormat format, size_t count, uint16_t* out) {
  if (format.bits == 16) unpack_words<uint16_t, uint16_t>(stored, format.byte_order, count, out);
  return format.bits == 16;
}

bool unpack_common_format(const uint8_t* stored, SampleFormat format, size_t count, float* out) {
  if (format.kind == SampleKind::floating_point) {
    if (format.bits == 32) unpack_words<uint32_t, float>(stored, format.byte_order, count, out);
    if (format.bits == 64) unpack_words<uint64_t, double>(stored, format.byte_order, count, out);
    return format.bits >= 32;
  }
  switch (format.bits) {
    case 8: unpack_integers<uint8_t>(stored, format, count, out); return true;
    case 16: unpack_integers<uint16_t>(stored, format, count, out); return true;
    case 32: unpack_words<uint32_t, float>(stored, format.byte_order, count, out); return true;
    case 64: unpack_half_words(stored, format, count, out); return true;
    default: return false;
  }
}

template <class T>
void copy_strided_samples(auto stride, const T* __restrict pixels, int width, T* __restrict row) {
  for (int x = 0; x < width; ++x) row[x] = pixels[size_t(x) * stride];
}

}  // namespace

template <Pixel T>
void unpack_samples(const uint8_t* stored, SampleFormat format, size_t count, T* out) {
  cpu::run_vectorised_loop([=] {
    if (!unpack_common_format(stored, format, count, out)) unpack_bit_stream(stored, format, count, out);
  });
}

template <Pixel T>
void deinterleave_samples(const T* pixels, int width, std::span<T* const> rows) {
  const auto split_samples = [&](auto stride) {
    for (int sample = 0; sample < stride; ++sample) copy_strided_samples(stride, pixels + sample, width, rows[sample]);
  };
  cpu::run_vectorised_loop([&] {
    if (!dispatch_constant<2, 3, 4>(int(rows.size()), split_samples)) split_samples(int(rows.size()));
  });
}

void interleave_samples(std::span<const uint8_t* const> rows, size_t width, uint8_t* pixels) {
  const auto join_samples = [&](auto samples) {
    std::array<const uint8_t*, samples> sources;
    std::copy_n(rows.begin(), sources.size(), sources.begin());
    uint8_t* __restrict const target = pixels;
    for (size_t x = 0, end = width; x < end; ++x) {
      for (int sample = 0; sample < samples; ++sample) target[x * samples + sample] = sources[sample][x];
    }
  };
  cpu::run_vectorised_loop([&] { dispatch_constant<1, 2, 3, 4, 5, 6, 7, 8>(int(rows.size()), join_samples); });
}

template <std::unsigned_integral T>
void accumulate_row(T* values, size_t count, int distance) {
  // Running sums stay in registers, which avoids a store-to-load dependency between iterations.
  const auto accumulate_in_registers = [&](auto lanes) {
    std::array<T, lanes> sums{};
    for (size_t i = 0; i + lanes <= count; i += lanes) {
      for (int lane = 0; lane < lanes; ++lane) values[i + lane] = sums[lane] += values[i + lane];
    }
  };
  if (dispatch_constant<1, 2, 3, 4>(distance, accumulate_in_registers)) return;
  for (size_t i = distance; i < count; ++i) values[i] += values[i - distance];
}

template void unpack_samples(const uint8_t*, SampleFormat, size_t, uint8_t*);
template void unpack_samples(const uint8_t*, SampleFormat, size_t, uint16_t*);
template void unpack_samples(const uint8_t*, SampleFormat, size_t, float*);
template void deinterleave_samples(const uint8_t*, int, std::span<uint8_t* const>);
template void deinterleave_samples(const uint16_t*, int, std::span<uint16_t* const>);
template void deinterleave_samples(const float*, int, std::span<float* const>);
template void accumulate_row(uint8_t*, size_t, int);
template void accumulate_row(uint16_t*, size_t, int);
template void accumulate_row(uint32_t*, size_t, int);
template void accumulate_row(uint64_t*, size_t, int);

}  // namespace limen
