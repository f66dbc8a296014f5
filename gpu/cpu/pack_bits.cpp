#include "gpu/cpu/pack_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/pack_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limen::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void pack_words(const uint8_t* flags, uint64_t* words, size_t count) {
  const hn::CappedTag<uint8_t, word_bits> tag;
  for (size_t word = 0; word < count; ++word, flags += word_bits) {
    uint64_t bits = 0;
    for (size_t lane = 0; lane < word_bits; lane += hn::Lanes(tag)) {
      uint64_t part = 0;
      hn::StoreMaskBits(tag, hn::Ne(hn::LoadU(tag, flags + lane), hn::Zero(tag)), reinterpret_cast<uint8_t*>(&part));
      bits |= part << lane;
    }
    words[word] = bits;
  }
}

}  // namespace limen::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen::cpu {

HWY_EXPORT(pack_words);

void pack_flags(const uint8_t* flags, uint64_t* words, size_t count) {
  HWY_DYNAMIC_DISPATCH(pack_words)(flags, words, count);
}

void clear_padding(BitMaskView mask, int top, int bottom) {
  const int last = mask.size.get_words_per_row() - 1;
  for (int y = top; y < bottom && mask.size.width % word_bits != 0; ++y)
    mask.get_row(y)[last] &= mask.size.get_in_bounds_bits(last);
}

void pack_row(const uint8_t* flags, BitMaskView mask, int y) {
  pack_flags(flags, mask.get_row(y), mask.size.get_words_per_row());
  clear_padding(mask, y, y + 1);
}

}  // namespace limen::cpu
#endif
