#pragma once

#include "gpu/core/label_map.hpp"
#include "gpu/core/scalar.hpp"

// The functors of flooding from seeds: the image foresting transform (Falcão, Stolfi and Lotufo, 2004).
//
// A seed pixel costs 0. Any other costs max(its floor, min over its 8 neighbours of their cost plus the step). With
// floors of 0 that is the geodesic distance. With the gray level in the high half of the floor it is the order of
// Meyer's flooding, in which the low half divides plateaus by distance. The equations have one solution, so each back
// end may relax the costs in any order. A pixel then joins the seed of the neighbour that gives the minimum.
namespace limen {

/// Each is in [1, 65535].
struct StepCosts {
  uint32_t horizontal;
  uint32_t vertical;
  uint32_t diagonal;
};

/// The state of a flood. It covers whole tiles and a blocked margin around them, so no access needs a bounds check.
struct FloodGrid {
  static constexpr int tile_side = 32;
  static constexpr int pack_width = 16;
  static constexpr int left_margin = 32;
  /// The level of a pixel that no path may enter. Its floor plus a step still fits 32 bits.
  static constexpr uint16_t blocked_level = 0xFFFF;
  /// Leaves room for the distance on a long plateau to carry into the level.
  static constexpr float max_level = 65000;

  /// Both point to pixel (0, 0).
  uint32_t* costs;
  uint16_t* levels;
  ptrdiff_t pitch;
  /// The number of tiles in each direction.
  Size tiles;
  StepCosts steps;
  /// The initial cost, which only a cheaper path replaces. At most the floor of `blocked_level`.
  uint32_t unreached_cost;

  static constexpr uint32_t get_floor(uint16_t level) { return uint32_t{level} << 16; }
  /// `arrival_cost` is a neighbour's cost plus the step from it.
  static constexpr uint32_t relax_cost(uint32_t cost, uint32_t floor, uint32_t arrival_cost) {
    return min_value(cost, max_value(floor, arrival_cost));
  }

  constexpr ptrdiff_t get_offset(int x, int y) const { return y * pitch + x; }
};

/// The bits of the `FloodGrid::pack_width` pixels from (x, y).
constexpr uint32_t get_pack_bits(ConstBitMaskView mask, int x, int y) {
  return uint16_t(mask.get_row(y)[x / word_bits] >> (x % word_bits));
}

struct FlatLevels {
  constexpr uint16_t operator()(int /*x*/, int /*y*/) const { return 0; }
};

/// Maps gray values linearly to [0, FloodGrid::max_level].
template <class T>
struct GrayLevels {
  ImageView<const T> image;
  float origin;
  float scale;

  constexpr uint16_t operator()(int x, int y) const {
    return uint16_t(int(clamp_value((float(image(x, y)) - origin) * scale + 0.5F, 0, FloodGrid::max_level)));
  }
};

/// Writes one pack of the grid, counted from the corner of its margin.
template <class Levels>
struct InitialiseFlood {
  static constexpr int lanes = FloodGrid::pack_width;

  FloodGrid grid;
  ConstBitMaskView seeds;
  /// The pixels that a path may enter. None is a seed.
  ConstBitMaskView passable;
  Levels get_level;

  LIMEN_HOST_DEVICE void operator()(int pack, int row) const {
    const int x = pack * lanes - FloodGrid::left_margin;
    const int y = row - 1;
    const bool is_inside = seeds.size.contains_point(x, y);
    const uint32_t seed_bits = is_inside ? get_pack_bits(seeds, x, y) : 0;
    const uint32_t passable_bits = is_inside ? get_pack_bits(passable, x, y) : 0;
    Pack<uint32_t, lanes> costs;
    Pack<uint16_t, lanes> levels;
    LIMEN_LANES
    for (int i = 0; i < lanes; ++i) {
      costs[i] = (seed_bits >> i & 1) != 0 ? 0 : grid.unreached_cost;
      levels[i] = (passable_bits >> i & 1) != 0 ? 0 : FloodGrid::blocked_level;
    }
    if (passable_bits != 0) {
      LIMEN_LANES
      for (int i = 0; i < lanes; ++i) levels[i] |= get_level(x + i, y);
    }
    costs.store_aligned_values(grid.costs + grid.get_offset(x, y));
    levels.store_aligned_values(grid.levels + grid.get_offset(x, y));
  }
};

/// Sets a tile's flag to 1 if it has a passable pixel, and otherwise to 0.
struct FlagPassableTiles {
  ConstBitMaskView passable;
  ImageView<uint32_t> tile_flags;

  constexpr void operator()(int tile_x, int tile_y) const {
    const int left = tile_x * FloodGrid::tile_side;
    const int bottom = min_value((tile_y + 1) * FloodGrid::tile_side, passable.size.height);
    uint32_t bits = 0;
    for (int y = tile_y * FloodGrid::tile_side; y < bottom; ++y)
      bits |= uint32_t(passable.get_row(y)[left / word_bits] >> (left % word_bits));
    tile_flags(tile_x, tile_y) = bits != 0 ? 1 : 0;
  }
};

/// Writes one pack of `reached`: the passable pixels that have a path from a seed.
struct SelectReachedPixels {
  static constexpr int lanes = FloodGrid::pack_width;

  FloodGrid grid;
  ConstBitMaskView passable;
  BitMaskView reached;

  LIMEN_HOST_DEVICE void operator()(int pack, int y) const {
    const uint32_t passable_bits = get_pack_bits(passable, pack * lanes, y);
    uint32_t bits = 0;
    if (passable_bits != 0) {
      const auto costs = Pack<uint32_t, lanes>::load_aligned_values(grid.costs + grid.get_offset(pack * lanes, y));
      LIMEN_LANES
      for (int i = 0; i < lanes; ++i) bits |= uint32_t{costs[i] < grid.unreached_cost} << i;
    }
    const auto pack_bits = uint16_t(bits & passable_bits);
    __builtin_memcpy(reinterpret_cast<uint16_t*>(reached.get_row(y)) + pack, &pack_bits, sizeof(pack_bits));
  }
};

/// Links each pixel of one pack to the neighbour with the lowest cost plus step; of several, the first in raster order.
/// The links of pixels outside `reached` are unspecified.
struct LinkToPredecessors {
  static constexpr int lanes = FloodGrid::pack_width;

  FloodGrid grid;
  ConstBitMaskView reached;
  ImageView<uint32_t> links;

  LIMEN_HOST_DEVICE void operator()(int pack, int y) const {
    const int left = pack * lanes;
    if (get_pack_bits(reached, left, y) == 0) return;
    const uint32_t* const costs = grid.costs + grid.get_offset(left, y);
    const int pitch = links.size.get_pitch();
    Pack<uint32_t, lanes> predecessors;
    LIMEN_LANES
    for (int i = 0; i < lanes; ++i) {
      uint32_t min_cost = ~0U;
      int best_offset = 0;
      const auto visit_neighbour = [&](int dx, int dy, uint32_t step_cost) {
        const uint32_t cost = costs[grid.get_offset(i + dx, dy)] + step_cost;
        best_offset = cost < min_cost ? dy * pitch + dx : best_offset;
        min_cost = min_value(min_cost, cost);
      };
      const StepCosts steps = grid.steps;
      visit_neighbour(-1, -1, steps.diagonal), visit_neighbour(0, -1, steps.vertical),
          visit_neighbour(1, -1, steps.diagonal), visit_neighbour(-1, 0, steps.horizontal),
          visit_neighbour(1, 0, steps.horizontal), visit_neighbour(-1, 1, steps.diagonal),
          visit_neighbour(0, 1, steps.vertical), visit_neighbour(1, 1, steps.diagonal);
      predecessors[i] = uint32_t(y) * pitch + left + i + best_offset;
    }
    predecessors.store_aligned_values(&links(left, y));
  }
};

/// Links the pixels of one run to the root of their seed. The roots follow the pixels in `links`.
struct LinkSeedRun {
  const Run* runs;
  const uint32_t* object_indices;
  ImageView<uint32_t> links;
  uint32_t first_root;

  constexpr void operator()(uint32_t index) const {
    const Run run = runs[index];
    const uint32_t root = first_root + object_indices[index];
    uint32_t* const row = links.get_row(run.y);
    for (int x = run.begin; x < run.end; ++x) row[x] = root;
  }
};

struct InitialiseSeedRoot {
  uint32_t* links;
  uint32_t first_root;

  constexpr void operator()(uint32_t seed) const { links[first_root + seed] = first_root + seed; }
};

/// The key of a pixel is the index of its seed.
struct SeedKeys {
  ImageView<const uint32_t> roots;
  uint32_t first_root;

  constexpr uint64_t operator()(int x, int y) const { return roots(x, y) - first_root; }
};

}  // namespace limen
