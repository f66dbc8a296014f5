#pragma once

#include <bit>

#include "app/io/pixels/encoding.hpp"
#include "gpu/cpu/parallel.hpp"

// Row conversions between stored bytes and pixels. None writes past its count, because another thread may own the
// following memory.
namespace limen {

/// If `value` is one of `Values`, calls `callback` with it as a compile-time constant and returns true.
template <int... Values>
bool dispatch_constant(int value, auto&& callback) {
  return ((value == Values && (callback(std::integral_constant<int, Values>{}), true)) || ...);
}

/// T is the pixel type for `format`. For a wide integer, each float receives the raw bits of the word
/// `format.word_index`.
template <Pixel T>
void unpack_samples(const uint8_t* stored, SampleFormat format, size_t count, T* out);

/// Splits `width` interleaved pixels into one row per sample.
template <Pixel T>
void deinterleave_samples(const T* pixels, int width, std::span<T* const> rows);

/// Interleaves up to 8 `rows`, one per sample, into `width` pixels.
void interleave_samples(std::span<const uint8_t* const> rows, size_t width, uint8_t* pixels);

template <std::unsigned_integral Word>
void swap_bytes(Word* words, size_t count) {
  cpu::run_vectorised_loop(
      [=] { std::transform(words, words + count, words, [](Word word) { return std::byteswap(word); }); });
}

/// Reverses horizontal differencing in place: values[i] += values[i - distance].
template <std::unsigned_integral T>
void accumulate_row(T* values, size_t count, int distance);

}  // namespace limen
