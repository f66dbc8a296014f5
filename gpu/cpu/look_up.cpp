#include "gpu/cpu/look_up.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/look_up.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limen::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A byte shuffle indexes 16 entries, so the table is processed in 16 parts.
void look_up_bytes(const uint8_t* table, const uint8_t* in, uint8_t* out, size_t count) {
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < count; ++i) out[i] = table[in[i]];
#else
  const hn::CappedTag<uint8_t, 64> tag;
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto values = hn::LoadU(tag, in + i);
    const auto low_nibbles = hn::And(values, hn::Set(tag, 15));
    const auto high_nibbles = hn::Xor(values, low_nibbles);
    auto result = hn::Zero(tag);
    for (int part = 0; part < 256; part += 16) {
      const auto entries = hn::TableLookupBytes(hn::LoadDup128(tag, table + part), low_nibbles);
      result = hn::IfThenElse(hn::Eq(high_nibbles, hn::Set(tag, uint8_t(part))), entries, result);
    }
    hn::StoreU(result, tag, out + i);
  }
#endif
}

}  // namespace limen::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen::cpu {

HWY_EXPORT(look_up_bytes);

void apply_lookup_table(const uint8_t* table, const uint8_t* in, uint8_t* out, size_t count) {
  HWY_DYNAMIC_DISPATCH(look_up_bytes)(table, in, out, count);
}

}  // namespace limen::cpu
#endif
