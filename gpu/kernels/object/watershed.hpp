#pragma once

#include <array>

#include "gpu/core/views.hpp"
#include "gpu/kernels/object/union_find.hpp"

// The functors of the watershed. Steepest ascent links each pixel to a peak; basins whose peak is at most `depth` above
// their highest saddle are then merged iteratively. Ties are broken by pixel position, so the result is independent of
// thread order.
namespace limen {

struct HeightMap {
  ImageView<const float> heights;

  constexpr uint32_t get_pixel_index(int x, int y) const { return uint32_t(y) * heights.size.get_pitch() + x; }

  /// Calls `callback(neighbour, is_higher, slope, direction)` for each neighbour. `is_higher` compares with (x, y) by
  /// height, then by position; it is false for the background, whose height is 0. `IsInterior` requires that (x, y) is
  /// not on the border.
  template <bool IsInterior>
  LIMEN_HOST_DEVICE void visit_neighbours(int x, int y, auto&& callback) const {
    const size_t centre = size_t(y) * heights.size.get_pitch() + x;
    const float centre_height = heights.data[centre];
    const auto visit_neighbour = [&](int dx, int dy) {
      if (!IsInterior && !heights.size.contains_point(x + dx, y + dy)) return;
      const size_t neighbour = centre + dy * heights.size.get_pitch() + dx;
      const float height_difference = heights.data[neighbour] - centre_height;
      const bool is_earlier = dy < 0 || (dy == 0 && dx < 0);
      callback(neighbour, is_earlier ? height_difference >= 0 : height_difference > 0,
               dx != 0 && dy != 0 ? height_difference * 0.70710678F : height_difference, 3 * dy + dx + 4);
    };
    visit_neighbour(-1, -1), visit_neighbour(0, -1), visit_neighbour(1, -1), visit_neighbour(-1, 0),
        visit_neighbour(1, 0), visit_neighbour(-1, 1), visit_neighbour(0, 1), visit_neighbour(1, 1);
  }

  constexpr uint32_t get_neighbour_index(uint32_t pixel, int direction) const {
    return pixel + (direction / 3 - 1) * heights.size.get_pitch() + direction % 3 - 1;
  }
};

/// Links each pixel to its neighbour of steepest ascent, and collects the peaks.
struct SteepestAscent {
  using Item = uint32_t;

  HeightMap height_map;
  uint32_t* ascent_links;

  template <bool IsInterior>
  LIMEN_HOST_DEVICE uint32_t probe_pixel(int x, int y) const {
    const uint32_t pixel_index = height_map.get_pixel_index(x, y);
    uint32_t best = pixel_index;
    float max_slope = -1;
    height_map.visit_neighbours<IsInterior>(x, y,
                                            [&](size_t neighbour, bool is_higher, float slope, int /*direction*/) {
                                              const bool is_steeper = is_higher & (slope > max_slope);
                                              best = is_steeper ? uint32_t(neighbour) : best;
                                              max_slope = is_steeper ? slope : max_slope;
                                            });
    ImageView<uint32_t>{ascent_links, height_map.heights.size}(x, y) = best;
    return best == pixel_index ? 1 : 0;
  }

  std::array<const void*, 2> get_prefetch_addresses(uint32_t pixel) const {
    return {height_map.heights.data + pixel, ascent_links + pixel};
  }

  constexpr Item make_item(int x, int y, int /*bit*/) const { return height_map.get_pixel_index(x, y); }
};

struct Basins {
  UnionFind sets;
  /// The bit pattern of the highest peak's height, which has the same order as the heights. Valid for roots only.
  uint32_t* peak_heights;
  /// The rank of each root basin's highest saddle.
  uint64_t* best_saddle_ranks;
};

/// Initialises a basin, and stores its index at its peak pixel in `peak_indices`.
struct InitialiseBasin {
  HeightMap height_map;
  const uint32_t* peak_pixels;
  uint32_t* peak_indices;
  Basins basins;

  LIMEN_HOST_DEVICE void operator()(uint32_t basin) const {
    peak_indices[peak_pixels[basin]] = basin;
    basins.sets.parents[basin] = basin;
    basins.peak_heights[basin] = bit_cast<uint32_t>(height_map.heights.data[peak_pixels[basin]]);
  }
};

/// The lower of two adjacent pixels in different basins.
struct Saddle {
  uint64_t rank;
  uint32_t basins[2];

  /// Heights are in [1, 65535], so their bit patterns minus that of 1.0F fit 27 bits.
  static constexpr uint32_t bits_of_one = 0x3F800000;

  /// A strict total order on saddles: by descending height, then by raster position.
  static LIMEN_HOST_DEVICE uint64_t compute_rank(float height, uint32_t pixel, int direction) {
    return uint64_t{bit_cast<uint32_t>(height) - bits_of_one} << 36 | uint64_t{~pixel} << 4 | uint64_t(15 - direction);
  }

  constexpr uint32_t get_pixel_index() const { return ~uint32_t(rank >> 4); }
  LIMEN_HOST_DEVICE float get_height() const { return bit_cast<float>(uint32_t(rank >> 36) + bits_of_one); }
};

/// Collects the saddles. At this stage `Saddle::basins` holds the pixel indices of the peaks.
struct FindSaddles {
  using Item = Saddle;

  HeightMap height_map;
  /// The pixel index of the peak that each pixel ascends to.
  const uint32_t* peak_indices;

  template <bool IsInterior>
  LIMEN_HOST_DEVICE uint32_t probe_pixel(int x, int y) const {
    const uint32_t centre_peak = ImageView<const uint32_t>{peak_indices, height_map.heights.size}(x, y);
    uint32_t previous = centre_peak;
    uint32_t directions = 0;
    height_map.visit_neighbours<IsInterior>(
        x, y, [&](size_t neighbour, bool is_higher, float /*slope*/, int direction) {
          // The value is undefined for a background pixel, but an unconditional load lets the loop vectorise.
          const uint32_t other = peak_indices[neighbour];
          const bool is_saddle = is_higher & (other != centre_peak) & (other != previous);
          previous = is_saddle ? other : previous;
          directions |= is_saddle ? 1U << direction : 0;
        });
    return directions;
  }

  std::array<const void*, 2> get_prefetch_addresses(uint32_t pixel) const {
    return {height_map.heights.data + pixel, peak_indices + pixel};
  }

  LIMEN_HOST_DEVICE Item make_item(int x, int y, int direction) const {
    const uint32_t pixel = height_map.get_pixel_index(x, y);
    return {Saddle::compute_rank(height_map.heights(x, y), pixel, direction),
            {peak_indices[pixel], peak_indices[height_map.get_neighbour_index(pixel, direction)]}};
  }
};

struct ResolveSaddleBasins {
  Saddle* saddles;
  const uint32_t* peak_indices;

  constexpr void operator()(uint32_t index) const {
    for (uint32_t& basin : saddles[index].basins) basin = peak_indices[basin];
  }
};

/// Starts an iteration: resets each basin's best saddle, and propagates its peak height to its root.
struct PropagatePeakHeight {
  Basins basins;

  LIMEN_HOST_DEVICE void operator()(uint32_t basin) const {
    basins.best_saddle_ranks[basin] = 0;
    uint32_t& root_peak_height = basins.peak_heights[basins.sets.find_root(basin)];
    if (const uint32_t peak_height = load_atomic(basins.peak_heights[basin]);
        peak_height > load_atomic(root_peak_height))
      update_atomic_max(root_peak_height, peak_height);
  }
};

struct UpdateBestSaddle {
  Saddle* saddles;
  Basins basins;

  LIMEN_HOST_DEVICE void operator()(uint32_t index) const {
    Saddle& saddle = saddles[index];
    for (uint32_t& basin : saddle.basins) basin = basins.sets.find_root(basin);
    if (saddle.basins[0] == saddle.basins[1]) return;
    for (const uint32_t basin : saddle.basins) {
      if (saddle.rank > load_atomic(basins.best_saddle_ranks[basin]))
        update_atomic_max(basins.best_saddle_ranks[basin], saddle.rank);
    }
  }
};

/// A shallow basin may merge with a neighbour whose peak is even lower; the final partition is the same.
struct MergeShallowBasins {
  const Saddle* saddles;
  Basins basins;
  float depth;
  uint32_t* merged_any;

  LIMEN_HOST_DEVICE void operator()(uint32_t index) const {
    const Saddle saddle = saddles[index];
    if (saddle.basins[0] == saddle.basins[1]) return;
    for (const uint32_t basin : saddle.basins) {
      if (basins.best_saddle_ranks[basin] == saddle.rank &&
          bit_cast<float>(basins.peak_heights[basin]) - saddle.get_height() <= depth) {
        basins.sets.unite_sets(saddle.basins[0], saddle.basins[1]);
        if (load_atomic(*merged_any) == 0) store_atomic(*merged_any, 1);
      }
    }
  }
};

/// Marks the saddles between unmerged basins. Without these pixels no two basins are adjacent, even diagonally.
struct MarkWatershedLine {
  const Saddle* saddles;
  uint64_t* line_bits;

  LIMEN_HOST_DEVICE void operator()(uint32_t index) const {
    const Saddle saddle = saddles[index];
    if (saddle.basins[0] == saddle.basins[1]) return;
    set_atomic_bits(line_bits[saddle.get_pixel_index() / word_bits],
                    uint64_t{1} << (saddle.get_pixel_index() % word_bits));
  }
};

}  // namespace limen
