#pragma once

#include "gpu/kernels/object/runs.hpp"

// Functors that build a label map in which pixels with equal keys are one object. A key source is a functor that
// returns the uint64_t key of pixel (x, y).
namespace limen {

/// The key of a pixel is its value. The values of several channels are concatenated, the first highest.
template <class T>
struct PixelValueKeys {
  ImageView<const T> channels[3];
  int channel_count;

  LIMEN_HOST_DEVICE uint64_t operator()(int x, int y) const {
    if constexpr (std::is_floating_point_v<T>) {
      return bit_cast<uint32_t>(channels[0](x, y) + 0.F);  // The sum turns -0 into +0.
    } else if constexpr (sizeof(T) == 4) {
      return channels[0](x, y);
    } else {
      if (channel_count == 1) return channels[0](x, y);
      constexpr int bits = 8 * sizeof(T);
      return (uint64_t{channels[0](x, y)} << bits | channels[1](x, y)) << bits | channels[2](x, y);
    }
  }
};

/// The key of a foreground pixel is its object's index.
struct ObjectKeys {
  RunIndex index;
  const uint32_t* object_indices;

  LIMEN_HOST_DEVICE uint64_t operator()(int x, int y) const { return object_indices[index.count_runs_up_to(x, y) - 1]; }
};

struct ObjectPairKeys {
  ObjectKeys first;
  ObjectKeys second;

  LIMEN_HOST_DEVICE uint64_t operator()(int x, int y) const { return first(x, y) << 32 | second(x, y); }
};

/// The key of a pixel of `first` is its object's index. Other pixels are in `second`, whose objects have given keys.
struct StackedObjectKeys {
  ObjectKeys first;
  ObjectKeys second;
  const uint32_t* second_keys;

  LIMEN_HOST_DEVICE uint64_t operator()(int x, int y) const {
    return first.index.mask(x, y) ? first(x, y) : second_keys[second(x, y)];
  }
};

/// Writes one word of LabelMap::run_breaks for `mask`. The key can change only where a run of either map does.
struct FindStackedRunBreaks {
  StackedObjectKeys keys;
  ConstBitMaskView mask;
  BitMaskView run_breaks;

  LIMEN_HOST_DEVICE void operator()(int word, int y) const {
    const auto get_left_neighbour_bits = [&](ConstBitMaskView bits) {
      return bits.get_row(y)[word] << 1 | (word > 0 ? bits.get_row(y)[word - 1] >> 63 : 0);
    };
    const RunIndex& first = keys.first.index;
    const uint64_t uncovered_starts = ~first.mask.get_row(y)[word] & (get_left_neighbour_bits(first.mask) |
                                                                      keys.second.index.get_run_start_bits(word, y));
    uint64_t candidates =
        mask.get_row(y)[word] & get_left_neighbour_bits(mask) & (first.get_run_start_bits(word, y) | uncovered_starts);
    uint64_t break_bits = 0;
    for (; candidates != 0; candidates &= candidates - 1) {
      const int bit = find_lowest_set_bit(candidates);
      const int x = word * word_bits + bit;
      break_bits |= uint64_t{keys(x, y) != keys(x - 1, y)} << bit;
    }
    run_breaks.get_row(y)[word] = break_bits;
  }
};

/// Writes one byte of LabelMap::mask and of LabelMap::run_breaks.
template <class Keys>
struct FindRunBounds {
  static constexpr int pixel_count = 8;

  Keys keys;
  uint64_t background_key;
  ConstBitMaskView valid;
  BitMaskView mask;
  BitMaskView run_breaks;

  LIMEN_HOST_DEVICE void operator()(int byte, int y) const {
    const int left = byte * pixel_count;
    const int word = left / word_bits;
    const auto valid_bits =
        uint8_t((valid ? valid.get_row(y)[word] : mask.size.get_in_bounds_bits(word)) >> (left % word_bits));
    uint32_t foreground_bits = 0;
    uint32_t break_bits = 0;
    if (valid_bits != 0) {
      uint64_t previous = keys(max_value(left - 1, 0), y);
      for (int i = 0; i < pixel_count; ++i) {
        const uint64_t key = keys(left + i, y);
        foreground_bits |= uint32_t{key != background_key} << i;
        break_bits |= uint32_t{key != previous} << i;
        previous = key;
      }
    }
    foreground_bits &= valid_bits;
    reinterpret_cast<uint8_t*>(mask.get_row(y))[byte] = uint8_t(foreground_bits);
    reinterpret_cast<uint8_t*>(run_breaks.get_row(y))[byte] = uint8_t(break_bits & foreground_bits);
  }
};

template <class Keys>
struct ReadRunKeys {
  Keys keys;
  const Run* runs;
  uint64_t* run_keys;

  LIMEN_HOST_DEVICE void operator()(uint32_t run) const { run_keys[run] = keys(runs[run].begin, runs[run].y); }
};

/// A hash table with linear probing that holds the first run of each key, whatever the order of insertions.
struct FirstRunTable {
  static constexpr uint32_t empty_slot = ~0U;

  const uint64_t* run_keys;
  uint32_t* slots;
  /// Greater than the number of distinct keys.
  uint32_t slot_count;

  /// The slot of the key of `run`. A new key takes an empty slot.
  LIMEN_HOST_DEVICE uint32_t claim_slot(uint32_t run) const {
    const uint64_t key = run_keys[run];
    constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const uint64_t product = key * golden_ratio;
    const uint64_t hash = ((product ^ (product >> 32)) * golden_ratio) >> 32;
    for (auto slot = uint32_t(hash * slot_count >> 32);; slot = slot + 1 < slot_count ? slot + 1 : 0) {
      if (load_atomic(slots[slot]) == empty_slot && compare_exchange_atomic(slots[slot], empty_slot, run)) return slot;
      if (run_keys[load_atomic(slots[slot])] == key) return slot;
    }
  }
};

struct InsertRunKey {
  FirstRunTable table;
  uint32_t* run_slots;

  LIMEN_HOST_DEVICE void operator()(uint32_t run) const {
    const uint32_t slot = run_slots[run] = table.claim_slot(run);
    if (run < load_atomic(table.slots[slot])) update_atomic_min(table.slots[slot], run);
  }
};

/// Replaces each run's slot by the first run with its key.
struct LinkToFirstRun {
  const uint32_t* slots;
  uint32_t* links;

  constexpr void operator()(uint32_t run) const { links[run] = slots[links[run]]; }
};

/// Links each run to the first adjacent run above it in the same object, or else to itself.
struct LinkObjectRuns {
  RunIndex index;
  const Run* runs;
  const uint32_t* object_indices;
  Connectivity connectivity;
  UnionFind sets;
  /// The second pass joins the remaining adjacent runs.
  bool is_first_pass;

  LIMEN_HOST_DEVICE void operator()(uint32_t run) const {
    if (is_first_pass) sets.parents[run] = run;
    if (!is_first_pass) sets.compress_path(run);
    const RunIndex::Span above = index.find_adjacent_runs_above(runs[run], connectivity);
    for (uint32_t other = above.begin; other < above.end; ++other) {
      if (object_indices[other] != object_indices[run]) continue;
      if (is_first_pass) {
        sets.parents[run] = other;
        return;
      }
      sets.unite_sets(run, other);
    }
  }
};

template <class Key>
struct WriteObjectKeys {
  const uint32_t* parents;
  const uint32_t* object_indices;
  const Key* run_keys;
  uint64_t* object_keys;

  constexpr void operator()(uint32_t run) const {
    if (parents[run] == run) object_keys[object_indices[run]] = run_keys[run];
  }
};

}  // namespace limen
