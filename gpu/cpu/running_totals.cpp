#include "gpu/cpu/running_totals.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/running_totals.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limen::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Within a vector, adds to each lane those 1, 2, 4 ... before it.
template <int Distance, class Tag, class Vector>
Vector scan_lanes(Tag tag, Vector sums) {
  if constexpr (Distance >= hn::MaxLanes(Tag())) {
    return sums;
  } else {
    const hn::RebindToSigned<Tag> signed_tag;
    const auto sources = hn::Max(hn::Iota(signed_tag, -Distance), hn::Zero(signed_tag));
    const auto shifted = hn::TableLookupLanes(sums, hn::IndicesFromVec(tag, sources));
    return scan_lanes<2 * Distance>(tag, hn::Add(sums, hn::IfThenZeroElse(hn::FirstN(tag, Distance), shifted)));
  }
}

template <class Word>
void scan_values(const Word* values, Word* totals, size_t count) {
  const hn::CappedTag<Word, 16> tag;
  const size_t lanes = hn::Lanes(tag);
  const auto last_lane = hn::IndicesFromVec(tag, hn::Set(tag, Word(lanes - 1)));
  auto carry = hn::Zero(tag);
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto sums = scan_lanes<1>(tag, hn::LoadU(tag, values + i));
    hn::StoreU(hn::Add(sums, carry), tag, totals + i);
    carry = hn::Add(carry, hn::TableLookupLanes(sums, last_lane));
  }
  for (Word total = hn::GetLane(carry); i < count; ++i) totals[i] = total += values[i];
}

void scan_values_32(const uint32_t* values, uint32_t* totals, size_t count) { scan_values(values, totals, count); }
void scan_values_64(const uint64_t* values, uint64_t* totals, size_t count) { scan_values(values, totals, count); }

}  // namespace limen::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen::cpu {

HWY_EXPORT(scan_values_32);
HWY_EXPORT(scan_values_64);

void compute_running_totals(const uint32_t* values, uint32_t* totals, size_t count) {
  HWY_DYNAMIC_DISPATCH(scan_values_32)(values, totals, count);
}

void compute_running_totals(const uint64_t* values, uint64_t* totals, size_t count) {
  HWY_DYNAMIC_DISPATCH(scan_values_64)(values, totals, count);
}

}  // namespace limen::cpu
#endif
