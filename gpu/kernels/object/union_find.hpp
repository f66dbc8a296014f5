#pragma once

#include "gpu/kernels/numeric/atomics.hpp"

namespace limen {

/// Concurrent disjoint sets. A set's root is its smallest member, regardless of the order of unions.
struct UnionFind {
  uint32_t* parents;

  /// Must not run concurrently with unite_sets(). Roots are then stable and may be read from a cache, which avoids
  /// contention at the root of a large set.
  LIMEN_HOST_DEVICE uint32_t find_root(uint32_t member) const {
    uint32_t parent = load_atomic(parents[member]);
    while (parent != member) {
      if (load_cached_value(parents[parent]) == parent) return parent;
      const uint32_t grandparent = load_atomic(parents[parent]);
      // Path splitting. Any ancestor is a valid parent, so a race between writers is harmless.
      if (grandparent != parent) store_atomic(parents[member], grandparent);
      member = parent;
      parent = grandparent;
    }
    return member;
  }

  /// Pointer jumping: repeatedly sets the parent of `member`, and of no other element, to its grandparent. When all
  /// members of a path do this concurrently, each jump halves the path. During concurrent unions it may return a former
  /// root.
  LIMEN_HOST_DEVICE uint32_t compress_path(uint32_t member) const {
    uint32_t parent = load_atomic(parents[member]);
    while (parent != member && load_cached_value(parents[parent]) != parent) {
      parent = load_atomic(parents[parent]);
      store_atomic(parents[member], parent);
    }
    return parent;
  }

  /// Rem's algorithm: traverses both paths alternately, and stops at their common ancestor instead of the root.
  LIMEN_HOST_DEVICE void unite_sets(uint32_t a, uint32_t b) const {
    uint32_t parent_a = load_atomic(parents[a]);
    uint32_t parent_b = load_atomic(parents[b]);
    while (parent_a != parent_b) {
      if (parent_a < parent_b) {
        const uint32_t member = a;
        const uint32_t parent = parent_a;
        a = b, parent_a = parent_b;
        b = member, parent_b = parent;
      }
      // Only a root may be linked to another set. Compare and exchange, because another thread may have linked `a`
      // already.
      if (parent_a == a && compare_exchange_atomic(parents[a], a, parent_b)) return;
      const uint32_t next = load_atomic(parents[parent_a]);
      if (next != parent_a) store_atomic(parents[a], next);
      a = parent_a;
      parent_a = next;
    }
  }
};

}  // namespace limen
