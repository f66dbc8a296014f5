#pragma once

#include <concepts>

#include "gpu/core/portable.hpp"

namespace limen {

/// Pixels per mask word, least significant bit first. Image rows are padded to the same multiple, so pixel `i` of an
/// image buffer corresponds to bit `i` of its mask, and every row is aligned for the widest vector load.
inline constexpr int word_bits = 64;

/// Limits of one plane. Pixel indices, padding included, fit 32 bits.
inline constexpr int max_side = 1 << 20;
inline constexpr uint64_t max_pixels = 4'000'000'000;

/// A plane is a volume of depth 1. The planes of a volume follow each other, so row `y` of plane `z` is row
/// `z * height + y` of the buffer.
struct Size {
  int width = 0;
  int height = 0;
  int depth = 1;

  /// Of one plane.
  constexpr size_t get_area() const { return size_t(width) * height; }
  constexpr int get_row_count() const { return height * depth; }
  constexpr int get_words_per_row() const { return divide_rounding_up(width, word_bits); }
  constexpr int get_pitch() const { return get_words_per_row() * word_bits; }
  constexpr size_t get_word_count() const { return size_t(get_words_per_row()) * get_row_count(); }
  /// A two-dimensional grid with one point for each mask word.
  constexpr Size get_size_in_words() const { return {get_words_per_row(), get_row_count()}; }
  constexpr size_t get_padded_pixel_count() const { return size_t(get_pitch()) * get_row_count(); }
  constexpr bool contains_point(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  constexpr bool operator==(const Size&) const = default;

  /// The bits of a row's `word` that lie inside the image.
  constexpr uint64_t get_in_bounds_bits(int word) const {
    const int remaining_width = width - word * word_bits;
    return remaining_width >= word_bits ? ~uint64_t{0} : (uint64_t{1} << remaining_width) - 1;
  }
};

/// A non-owning view of pixels. The padding after each row may be read and written; its values are unspecified.
template <class T>
struct ImageView {
  T* data = nullptr;
  Size size;

  constexpr T* get_row(int y) const { return data + size_t(y) * size.get_pitch(); }
  constexpr T& operator()(int x, int y) const { return get_row(y)[x]; }
  template <std::same_as<const T> Const>
  constexpr operator ImageView<Const>() const {
    return {data, size};
  }
};

/// A non-owning view of mask bits. The padding after each row is zero.
template <class Word>
struct BasicMaskView {
  Word* data = nullptr;
  Size size;

  constexpr explicit operator bool() const { return data != nullptr; }
  constexpr Word* get_row(int y) const { return data + size_t(y) * size.get_words_per_row(); }
  constexpr bool operator()(int x, int y) const { return (get_row(y)[unsigned(x) / word_bits] >> (x & 63)) & 1; }
  template <std::same_as<const Word> Const>
  constexpr operator BasicMaskView<Const>() const {
    return {data, size};
  }

  /// For validity masks: a null mask means that every pixel is valid.
  constexpr bool is_valid_pixel(int x, int y) const { return !data || (*this)(x, y); }
};

using BitMaskView = BasicMaskView<uint64_t>;
using ConstBitMaskView = BasicMaskView<const uint64_t>;

/// Adjacent pixels that are transferred by one vector load or store.
template <class T, int Count>
struct alignas(sizeof(T) * Count < 16 ? sizeof(T) * Count : 16) Pack {
  T values[Count];

  static LIMEN_HOST_DEVICE Pack load_aligned_values(const T* aligned) {
#ifdef __CUDA_ARCH__
    return *reinterpret_cast<const Pack*>(aligned);
#else
    Pack pack;
    __builtin_memcpy(&pack, aligned, sizeof(Pack));
    return pack;
#endif
  }

  LIMEN_HOST_DEVICE void store_aligned_values(T* aligned) const {
#ifdef __CUDA_ARCH__
    *reinterpret_cast<Pack*>(aligned) = *this;
#else
    __builtin_memcpy(aligned, this, sizeof(Pack));
#endif
  }

  constexpr T& operator[](int index) { return values[index]; }
  constexpr T operator[](int index) const { return values[index]; }
};

static_assert(KernelArgument<ImageView<float>> && KernelArgument<BitMaskView>);

}  // namespace limen
