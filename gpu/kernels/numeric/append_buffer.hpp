#pragma once

#include "gpu/kernels/numeric/atomics.hpp"

namespace limen {

/// Unordered buffer with atomic append. `*count` includes every reserved slot; writes at `slot >= capacity` are
/// discarded.
template <class Item>
struct AppendBuffer {
  Item* items;
  uint64_t capacity;
  uint64_t* count;

  /// Returns the index of the first of `slot_count` consecutive slots.
  LIMEN_HOST_DEVICE uint64_t reserve_slots(uint64_t slot_count) const { return add_to_atomic(*count, slot_count); }

  constexpr void store_item(uint64_t slot, const Item& item) const {
    if (slot < capacity) items[slot] = item;
  }
};

}  // namespace limen
