#include "gpu/cuda/flood_costs.hpp"
#include "gpu/cuda/launch.cuh"
#include "gpu/kernels/numeric/atomics.hpp"

// One warp sweeps a tile in four directions until it is stable, and then queues the neighbours whose costs it would
// lower for the next launch. It may read a neighbour's costs while another warp lowers them. Either value is the cost
// of a path, and the other warp queues this tile if the new one matters.
namespace limen::cuda {
namespace {

constexpr int side = FloodGrid::tile_side;
static_assert(side == warp_size);

/// A tile and the pixels around it, in shared memory.
struct SharedTile {
  /// Odd, so that a column's costs are in different banks.
  static constexpr int pitch = side + 3;

  uint32_t costs[(side + 2) * pitch];
  uint16_t levels[(side + 2) * pitch];

  static constexpr int get_index(int x, int y) { return (y + 1) * pitch + x + 1; }

  __device__ void load_pixel(const FloodGrid& grid, ptrdiff_t origin, int x, int y) {
    costs[get_index(x, y)] = __ldcg(grid.costs + origin + grid.get_offset(x, y));
    levels[get_index(x, y)] = __ldg(grid.levels + origin + grid.get_offset(x, y));
  }

  __device__ uint32_t relax_pixel(int index, uint32_t arrival_cost) const {
    return FloodGrid::relax_cost(costs[index], FloodGrid::get_floor(levels[index]), arrival_cost);
  }
};

/// Relaxes each row or column from the one before it, in the direction (Dx, Dy). Each lane has one of its pixels.
template <int Dx, int Dy>
struct Sweep {
  static constexpr int forward = Dy * SharedTile::pitch + Dx;
  static constexpr int sideways = Dx == 0 ? 1 : SharedTile::pitch;

  static __device__ int get_first_index() {
    const int lane = int(threadIdx.x);
    const int edge = Dx + Dy > 0 ? 0 : side - 1;
    return Dx == 0 ? SharedTile::get_index(lane, edge) : SharedTile::get_index(edge, lane);
  }

  /// `previous_cost` is that of the pixel at `index - forward`.
  static __device__ uint32_t compute_cost(const SharedTile& tile, int index, uint32_t previous_cost, StepCosts steps) {
    const uint32_t diagonal_cost =
        min_value(tile.costs[index - forward - sideways], tile.costs[index - forward + sideways]) + steps.diagonal;
    return tile.relax_pixel(index,
                            min_value(previous_cost + (Dx == 0 ? steps.vertical : steps.horizontal), diagonal_cost));
  }

  /// Returns whether a cost changed.
  static __device__ bool relax_tile(SharedTile& tile, StepCosts steps) {
    const int first_index = get_first_index();
    uint32_t cost = tile.costs[first_index - forward];
    bool has_changed = false;
#pragma unroll
    for (int i = 0; i < side; ++i) {
      const int index = first_index + i * forward;
      cost = compute_cost(tile, index, cost, steps);
      if (cost != tile.costs[index]) {
        tile.costs[index] = cost;
        has_changed = true;
      }
      __syncwarp();
    }
    return __any_sync(full_warp_mask, has_changed) != 0;
  }

  /// Whether the sweep would lower a cost in the next tile.
  static __device__ bool lowers_neighbour(const SharedTile& tile, StepCosts steps) {
    const int index = get_first_index() + side * forward;
    const uint32_t cost = compute_cost(tile, index, tile.costs[index - forward], steps);
    return __any_sync(full_warp_mask, cost != tile.costs[index]) != 0;
  }
};

/// The tiles of consecutive launches, which are numbered from 1. Launch 1 takes the flagged tiles.
struct TileQueue {
  /// For each tile, the last launch that it was queued for.
  ImageView<uint32_t> launch_numbers;
  /// Two lists of `capacity` tile indices, which alternate.
  uint32_t* tiles;
  uint32_t capacity;
  /// Three list sizes: a launch reads one, increments the next and clears the third.
  uint32_t* sizes;

  __device__ uint32_t* get_list(uint32_t launch) const { return tiles + launch % 2 * capacity; }

  __device__ void push_tile(int x, int y, uint32_t launch) const {
    if (update_atomic_max(launch_numbers(x, y), launch) < launch)
      get_list(launch)[add_to_atomic(sizes[launch % 3], 1)] = uint32_t(y * launch_numbers.size.width + x);
  }
};

__device__ void load_tile(SharedTile& tile, const FloodGrid& grid, ptrdiff_t origin) {
  const int lane = int(threadIdx.x);
#pragma unroll
  for (int y = -1; y <= side; ++y) tile.load_pixel(grid, origin, lane, y);
  tile.load_pixel(grid, origin, -1, lane);
  tile.load_pixel(grid, origin, side, lane);
  if (lane < 4) tile.load_pixel(grid, origin, lane % 2 == 0 ? -1 : side, lane < 2 ? -1 : side);
  __syncwarp();
}

/// Repeating a sweep changes nothing, so the tile is stable once the other three have not changed it either.
__device__ void sweep_until_stable(SharedTile& tile, StepCosts steps) {
  int stable_count = 0;
  const auto record_sweep = [&](bool has_changed) {
    stable_count = has_changed ? 1 : stable_count + 1;
    return stable_count < 4;
  };
  while (record_sweep(Sweep<0, 1>::relax_tile(tile, steps)) && record_sweep(Sweep<1, 0>::relax_tile(tile, steps)) &&
         record_sweep(Sweep<0, -1>::relax_tile(tile, steps)) && record_sweep(Sweep<-1, 0>::relax_tile(tile, steps))) {
  }
}

/// Lanes 0 to 8 each decide about one tile of the 3 x 3 around (tile_x, tile_y).
__device__ void queue_neighbours(const SharedTile& tile, StepCosts steps, int tile_x, int tile_y,
                                 const TileQueue& queue, uint32_t launch) {
  const uint32_t side_bits = uint32_t{Sweep<0, -1>::lowers_neighbour(tile, steps)} << 1 |
                             uint32_t{Sweep<-1, 0>::lowers_neighbour(tile, steps)} << 3 |
                             uint32_t{Sweep<1, 0>::lowers_neighbour(tile, steps)} << 5 |
                             uint32_t{Sweep<0, 1>::lowers_neighbour(tile, steps)} << 7;
  const int lane = int(threadIdx.x);
  if (lane >= 9) return;
  const int dx = lane % 3 - 1;
  const int dy = lane / 3 - 1;
  bool is_lowered = (side_bits >> lane & 1) != 0;
  if (dx != 0 && dy != 0) {
    const int corner = SharedTile::get_index(dx < 0 ? -1 : side, dy < 0 ? -1 : side);
    const uint32_t arrival_cost = tile.costs[corner - dy * SharedTile::pitch - dx] + steps.diagonal;
    is_lowered = tile.relax_pixel(corner, arrival_cost) != tile.costs[corner];
  }
  if (is_lowered) queue.push_tile(tile_x + dx, tile_y + dy, launch);
}

__global__ void __launch_bounds__(warp_size) relax_tiles_kernel(FloodGrid grid, TileQueue queue, uint32_t launch) {
  __shared__ SharedTile tile;
  if (get_thread_index() == 0) queue.sizes[(launch + 2) % 3] = 0;
  const uint32_t tile_count = launch == 1 ? queue.capacity : queue.sizes[launch % 3];
  for (uint32_t position = blockIdx.x; position < tile_count; position += gridDim.x) {
    const uint32_t tile_index = launch == 1 ? position : queue.get_list(launch)[position];
    const int tile_x = int(tile_index % grid.tiles.width);
    const int tile_y = int(tile_index / grid.tiles.width);
    // A tile without a passable pixel is never queued, so all lanes see the same.
    if (launch == 1 && load_atomic(queue.launch_numbers(tile_x, tile_y)) == 0) continue;
    const ptrdiff_t origin = grid.get_offset(tile_x * side, tile_y * side);
    load_tile(tile, grid, origin);
    sweep_until_stable(tile, grid.steps);
#pragma unroll 8
    for (int y = 0; y < side; ++y)
      grid.costs[origin + grid.get_offset(int(threadIdx.x), y)] =
          tile.costs[SharedTile::get_index(int(threadIdx.x), y)];
    queue_neighbours(tile, grid.steps, tile_x, tile_y, queue, launch + 1);
    __syncwarp();
  }
}

}  // namespace

void relax_flood_costs(const FloodGrid& grid, Image<uint32_t>& tile_flags) {
  // A launch with an empty queue takes less time than a synchronisation.
  constexpr uint32_t launches_per_check = 8;
  const auto tile_count = uint32_t(grid.tiles.get_area());
  Array<uint32_t> tiles(tile_flags.get_backend(), 2 * size_t{tile_count});
  auto sizes = Array<uint32_t>::make_zeros(tile_flags.get_backend(), 3);
  const TileQueue queue{tile_flags.get_view(), tiles.get_data(), tile_count, sizes.get_data()};
  const auto resident_count = uint32_t(get_resident_block_count(relax_tiles_kernel, warp_size, 0));
  for (uint32_t launch = 1;; ++launch) {
    // The first launches have many tiles of uneven cost, which the hardware's scheduler balances.
    const uint32_t block_count = launch <= 2 ? tile_count : min_value(tile_count, resident_count);
    launch_kernel(relax_tiles_kernel, {block_count, warp_size}, grid, queue, launch);
    if (launch % launches_per_check == 0 && sizes.fetch_element((launch + 1) % 3) == 0) return;
  }
}

}  // namespace limen::cuda
