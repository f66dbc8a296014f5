#pragma once

#include <utility>

#include "gpu/core/array.hpp"
#include "gpu/core/views.hpp"

namespace limen {

/// One bit per pixel in a back end's memory. Copies share the bits, as Array's do. A default-constructed mask is
/// null: it converts to false, means that no mask is given, and is never a set of pixels, so operators reject it.
class BitMask {
 public:
  BitMask() = default;
  /// The bits are uninitialised; the writer must zero each row's padding.
  BitMask(Backend& backend, Size size) : words_(backend, size.get_word_count()), size_(size) {}

  static BitMask make_zeros(Backend& backend, Size size) {
    return {Array<uint64_t>::make_zeros(backend, size.get_word_count()), size};
  }

  explicit operator bool() const { return bool(words_); }
  Size get_size() const { return size_; }
  Backend& get_backend() const { return words_.get_backend(); }
  BitMaskView get_view() { return {words_.get_data(), size_}; }
  ConstBitMaskView get_view() const { return {words_.get_data(), size_}; }
  BitMask transfer_to_backend(Backend& target) const { return {words_.transfer_to_backend(target), size_}; }
  /// Downloads one bit to the host.
  bool fetch_bit(int x, int y) const {
    return (words_.fetch_element(size_t(y) * size_.get_words_per_row() + x / word_bits) >> (x % word_bits)) & 1;
  }

 private:
  BitMask(Array<uint64_t> words, Size size) : words_(std::move(words)), size_(size) {}

  Array<uint64_t> words_;
  Size size_;
};

}  // namespace limen
