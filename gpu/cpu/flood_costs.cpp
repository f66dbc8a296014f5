#include "gpu/cpu/flood_costs.hpp"

#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/transpose.hpp"
#include "gpu/kernels/numeric/atomics.hpp"

// A tile is swept in four directions until it is stable, and then flags the neighbours whose costs it would lower.
namespace limen::cpu {
namespace {

constexpr int side = FloodGrid::tile_side;

/// A tile's values and those of the pixels around it. The tile's rows are aligned.
struct TileBuffer {
  static constexpr int pitch = side + 16;

  alignas(64) uint32_t values[16 + (side + 2) * pitch];

  uint32_t* get_row(int y) { return values + 16 + (y + 1) * pitch; }

  void transpose_interior(TileBuffer& source) {
    for (int y = 0; y < side; y += 4) {
      for (int x = 0; x < side; x += 4) transpose_block(source.get_row(y) + x, pitch, get_row(x) + y, pitch);
    }
  }

  void transpose_margin(TileBuffer& source) {
    for (const int edge : {-1, side}) {
      for (int i = -1; i <= side; ++i) {
        get_row(edge)[i] = source.get_row(i)[edge];
        get_row(i)[edge] = source.get_row(edge)[i];
      }
    }
  }
};

/// A tile in one orientation. Sweeps go from row to row, so that they vectorise.
struct OrientedTile {
  TileBuffer costs;
  TileBuffer floors;
  uint32_t straight_step;
  uint32_t diagonal_step;

  /// Relaxes row `y` from row `source_y`, and adds the bits that changed to `changes`.
  void relax_row(int y, int source_y, uint32_t* __restrict changes) {
    uint32_t* const row = costs.get_row(y);
    const uint32_t* const source = costs.get_row(source_y);
    const uint32_t* const row_floors = floors.get_row(y);
    const uint32_t straight = straight_step;
    const uint32_t diagonal = diagonal_step;
#pragma GCC ivdep
    for (int x = 0; x < side; ++x) {
      const uint32_t arrival = min_value(source[x] + straight, min_value(source[x - 1], source[x + 1]) + diagonal);
      const uint32_t cost = FloodGrid::relax_cost(row[x], row_floors[x], arrival);
      changes[x] |= cost ^ row[x];
      row[x] = cost;
    }
  }

  static bool has_changes(const uint32_t* changes) {
    uint32_t bits = 0;
    LIMEN_LANES
    for (int x = 0; x < side; ++x) bits |= changes[x];
    return bits != 0;
  }

  /// Sweeps down and up. Interleaving the two hides the latency of loading a row that was just stored.
  bool sweep_rows() {
    alignas(64) uint32_t changes[side] = {};
    for (int y = 0; y < side; ++y) {
      relax_row(y, y - 1, changes);
      relax_row(side - 1 - y, side - y, changes);
    }
    return has_changes(changes);
  }

  /// Relaxes the margin's row in `direction`, -1 or 1, and returns whether it changed.
  bool relax_margin(int direction) {
    alignas(64) uint32_t changes[side] = {};
    const int edge = direction < 0 ? 0 : side - 1;
    relax_row(edge + direction, edge, changes);
    return has_changes(changes);
  }
};

class TileRelaxer {
 public:
  TileRelaxer(const FloodGrid& grid, ImageView<uint32_t> tile_flags) : grid_(grid), tile_flags_(tile_flags) {
    upright_.straight_step = grid.steps.vertical;
    transposed_.straight_step = grid.steps.horizontal;
    upright_.diagonal_step = transposed_.diagonal_step = grid.steps.diagonal;
  }

  void relax_tile(int tile_x, int tile_y) {
    const ptrdiff_t origin = grid_.get_offset(tile_x * side, tile_y * side);
    load_tile(origin);
    upright_.sweep_rows();
    transposed_.costs.transpose_interior(upright_.costs);
    // The first pass over the transposed tile must not end the loop before an upright pass has found no change.
    for (bool has_changed = true; has_changed;) {
      has_changed = transposed_.sweep_rows();
      if (has_changed) upright_.costs.transpose_interior(transposed_.costs);
      if (upright_.sweep_rows()) {
        transposed_.costs.transpose_interior(upright_.costs);
        has_changed = true;
      }
    }
    for (int y = 0; y < side; ++y)
      std::memcpy(grid_.costs + origin + y * grid_.pitch, upright_.costs.get_row(y), side * sizeof(uint32_t));
    flag_neighbours(tile_x, tile_y);
  }

 private:
  void load_tile(ptrdiff_t origin) {
    for (int y = -1; y <= side; ++y) {
      const uint32_t* const costs = grid_.costs + origin + y * grid_.pitch;
      const uint16_t* const levels = grid_.levels + origin + y * grid_.pitch;
      uint32_t* const row = upright_.costs.get_row(y);
      uint32_t* const floors = upright_.floors.get_row(y);
      std::memcpy(row, costs, side * sizeof(uint32_t));
      for (int x = 0; x < side; ++x) floors[x] = FloodGrid::get_floor(levels[x]);
      for (const int x : {-1, side}) row[x] = costs[x], floors[x] = FloodGrid::get_floor(levels[x]);
    }
    transposed_.floors.transpose_interior(upright_.floors);
    transposed_.floors.transpose_margin(upright_.floors);
    transposed_.costs.transpose_margin(upright_.costs);
  }

  void flag_neighbours(int tile_x, int tile_y) {
    // The strip on the other side of a neighbour may set its flag too.
    const auto flag_tile = [&](int dx, int dy) { store_atomic(tile_flags_(tile_x + dx, tile_y + dy), 1); };
    for (const int direction : {-1, 1}) {
      if (upright_.relax_margin(direction)) flag_tile(0, direction);
      if (transposed_.relax_margin(direction)) flag_tile(direction, 0);
      for (const int dx : {-1, 1}) {
        const int x = dx < 0 ? -1 : side;
        const int y = direction < 0 ? -1 : side;
        const uint32_t cost = upright_.costs.get_row(y)[x];
        const uint32_t arrival = upright_.costs.get_row(y - direction)[x - dx] + grid_.steps.diagonal;
        if (FloodGrid::relax_cost(cost, upright_.floors.get_row(y)[x], arrival) != cost) flag_tile(dx, direction);
      }
    }
  }

  FloodGrid grid_;
  ImageView<uint32_t> tile_flags_;
  OrientedTile upright_;
  OrientedTile transposed_;
};

/// Relaxes the flagged tiles of the tile rows [top, bottom), until none is left. Returns whether there were any.
bool relax_strip(const FloodGrid& grid, ImageView<uint32_t> tile_flags, int top, int bottom) {
  TileRelaxer relaxer(grid, tile_flags);
  for (int pass = 0;; ++pass) {
    bool has_relaxed = false;
    // Passes alternate in direction, so that a front crosses the strip in at most two.
    const auto orient_index = [&](int index, int count) { return pass % 2 == 0 ? index : count - 1 - index; };
    for (int row = 0; row < bottom - top; ++row) {
      for (int column = 0; column < grid.tiles.width; ++column) {
        const int x = orient_index(column, grid.tiles.width);
        const int y = top + orient_index(row, bottom - top);
        if (tile_flags(x, y) == 0) continue;
        tile_flags(x, y) = 0;
        relaxer.relax_tile(x, y);
        has_relaxed = true;
      }
    }
    if (!has_relaxed) return pass > 0;
  }
}

}  // namespace

// Adjacent strips never run at the same time, because a tile reads its neighbours' costs.
void relax_flood_costs(const FloodGrid& grid, Image<uint32_t>& tile_flags) {
  constexpr int strip_height = 4;
  const int strip_count = divide_rounding_up(grid.tiles.height, strip_height);
  for (int phase = 0;; ++phase) {
    std::atomic<bool> has_relaxed = false;
    const int parity = phase % 2;
    parallel_for_chunks((strip_count + 1 - parity) / 2, 1, [&](size_t begin, size_t end) {
      for (size_t index = begin; index < end; ++index) {
        const int top = (2 * int(index) + parity) * strip_height;
        if (relax_strip(grid, tile_flags.get_view(), top, std::min(top + strip_height, grid.tiles.height)))
          has_relaxed = true;
      }
    });
    if (phase > 0 && !has_relaxed) return;
  }
}

}  // namespace limen::cpu
