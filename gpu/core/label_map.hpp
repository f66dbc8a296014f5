#pragma once

#include "gpu/core/bit_mask.hpp"

namespace limen {

enum class Connectivity { four, eight };

/// The pixels [begin, end) of row y. They belong to one object, and the pixels on either side do not.
struct Run {
  int y;
  int begin;
  int end;

  constexpr int get_length() const { return end - begin; }
};

/// Objects as runs. Runs and objects are both in raster order. Objects may touch, and one may have several parts.
struct LabelMap {
  /// The pixels of all objects.
  BitMask mask;
  /// Where both pixels are in `mask`, a set bit separates its pixel from the left neighbour, which is in another
  /// object. Null if the objects are the connected components of `mask`.
  BitMask run_breaks = {};
  /// Of the connected components; unused if there are `run_breaks`.
  Connectivity connectivity = Connectivity::eight;
  uint32_t count = 0;
  Array<Run> runs = {};
  /// The zero-based object index of each run.
  Array<uint32_t> object_indices = {};
  /// For each mask word, the number of runs that start before it.
  Array<uint32_t> run_offsets = {};
};

/// A label map with the key that all pixels of each object share. The function that returns it defines the key.
struct KeyedLabelMap {
  LabelMap map;
  Array<uint64_t> keys;
};

}  // namespace limen
