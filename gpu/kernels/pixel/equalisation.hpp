#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

// The functors of CLAHE (Zuiderveld, 1994): a clipped histogram and a transfer curve per tile, interpolated between
// tile centres.
namespace limen {

struct ClaheSettings {
  int tiles_per_side;
  /// The maximum bin count, as a multiple of the mean bin count.
  float clip_limit;
  /// The value range of the bins and of the result: [low, low + width].
  float low;
  float width;
};

struct TileGrid {
  static constexpr int bin_count = 256;
  /// A curve has a value at each edge of each bin.
  static constexpr int knot_count = bin_count + 1;
  /// Tile histograms are computed in bands of this many rows.
  static constexpr int band_rows = 32;

  Size tile;
  Size tiles;
  float low;
  float width;

  constexpr TileGrid(Size image, const ClaheSettings& settings)
      : tile{divide_rounding_up(image.width, settings.tiles_per_side),
             divide_rounding_up(image.height, settings.tiles_per_side)},
        tiles{divide_rounding_up(image.width, tile.width), divide_rounding_up(image.height, tile.height)},
        low(settings.low),
        width(settings.width) {}

  /// Interpolation cells lie between the tile centres, with one more at each border.
  constexpr Size get_cell_grid_size() const { return {tiles.width + 1, tiles.height + 1}; }
  constexpr int get_band_count() const { return int(tiles.get_area()) * divide_rounding_up(tile.height, band_rows); }

  struct Band {
    int tile;
    int left, top, right, bottom;
  };

  constexpr Band get_band(int index, Size image) const {
    const int tile_index = index % int(tiles.get_area());
    const int left = tile_index % tiles.width * tile.width;
    const int tile_top = tile_index / tiles.width * tile.height;
    const int top = tile_top + index / int(tiles.get_area()) * band_rows;
    return {tile_index, left, top, min_value(left + tile.width, image.width),
            min_value(min_value(top + band_rows, tile_top + tile.height), image.height)};
  }

  /// A pixel's fractional knot index. An 8-bit value maps to the upper edge of its bin; other types map to a position
  /// inside their bin.
  template <class T>
  constexpr float get_knot_position(T pixel) const {
    return sizeof(T) == 1 ? float(pixel) + 1 : clamp_value((float(pixel) - low) * (bin_count / width), 0, bin_count);
  }

  template <class T>
  constexpr int get_bin_index(T pixel) const {
    return sizeof(T) == 1 ? int(pixel) : min_value(int(get_knot_position(pixel)), bin_count - 1);
  }
};

/// Computes a tile's cumulative distribution at each knot, after redistributing the counts above the clip limit over
/// all bins. The curve is -1 for a tile with no valid pixel.
struct ComputeTileCurve {
  float clip_limit;
  const uint32_t* counts;
  float* curves;

  constexpr void operator()(uint32_t tile) const {
    const uint32_t* tile_counts = counts + size_t(tile) * TileGrid::bin_count;
    float* curve = curves + size_t(tile) * TileGrid::knot_count;
    uint32_t total = 0;
    for (int bin = 0; bin < TileGrid::bin_count; ++bin) total += tile_counts[bin];
    const auto limit = uint32_t(clamp_value(clip_limit * float(total) / TileGrid::bin_count, 1, 4e9F));
    uint32_t clipped_total = 0;
    for (int bin = 0; bin < TileGrid::bin_count; ++bin) clipped_total += min_value(tile_counts[bin], limit);
    const float excess_per_bin = float(total - clipped_total) / TileGrid::bin_count;
    uint32_t cumulative_count = 0;
    for (int knot = 0; knot < TileGrid::knot_count; ++knot) {
      curve[knot] = total == 0 ? -1 : (float(cumulative_count) + excess_per_bin * float(knot)) / float(total);
      if (knot < TileGrid::bin_count) cumulative_count += min_value(tile_counts[knot], limit);
    }
  }
};

/// The curve values of the four tiles whose centres are a cell's corners, interleaved so that a pixel needs one load.
using CornerValues = Pack<float, 4>;

struct GatherCorners {
  TileGrid grid;
  const float* curves;
  CornerValues* cells;

  LIMEN_HOST_DEVICE void operator()(int knot, int cell) const {
    CornerValues corners;
    for (int corner = 0; corner < 4; ++corner) {
      const int column = clamp_value(cell % grid.get_cell_grid_size().width - 1 + corner % 2, 0, grid.tiles.width - 1);
      const int row = clamp_value(cell / grid.get_cell_grid_size().width - 1 + corner / 2, 0, grid.tiles.height - 1);
      corners[corner] = curves[(row * grid.tiles.width + column) * TileGrid::knot_count + knot];
    }
    cells[cell * TileGrid::knot_count + knot] = corners;
  }
};

/// Split into three loops, so that the first and last vectorise on a CPU.
template <class T, int Lanes>
struct BlendCurves {
  TileGrid grid;
  ImageView<const T> image;
  const CornerValues* cells;
  ImageView<T> result;

  LIMEN_HOST_DEVICE void operator()(int pack, int y) const {
    auto pixels = Pack<T, Lanes>::load_aligned_values(&image(pack * Lanes, y));
    // Measured from the centre of tile -1, so that the value is positive and truncation rounds down.
    const float grid_y = float(y) * (1 / float(grid.tile.height)) + 0.5F;
    const CornerValues* row = cells + int(grid_y) * grid.get_cell_grid_size().width * TileGrid::knot_count;
    float x_fractions[Lanes];
    float bin_fractions[Lanes];
    int knot_indices[Lanes];
    LIMEN_LANES
    for (int i = 0; i < Lanes; ++i) {
      const float grid_x =
          float(min_value(pack * Lanes + i, image.size.width - 1)) * (1 / float(grid.tile.width)) + 0.5F;
      x_fractions[i] = grid_x - float(int(grid_x));
      bin_fractions[i] = grid.get_knot_position(pixels[i]) - float(grid.get_bin_index(pixels[i]));
      knot_indices[i] = int(grid_x) * TileGrid::knot_count + grid.get_bin_index(pixels[i]);
    }
    CornerValues values[Lanes];
    for (int i = 0; i < Lanes; ++i) {
      values[i] = row[knot_indices[i] + 1];
      if constexpr (sizeof(T) > 1) {
        const CornerValues low = row[knot_indices[i]];
        for (int c = 0; c < 4; ++c) values[i][c] = low[c] + bin_fractions[i] * (values[i][c] - low[c]);
      }
    }
    const float y_fraction = grid_y - float(int(grid_y));
    LIMEN_LANES
    for (int i = 0; i < Lanes; ++i) {
      float sum = 0;
      float total = 0;
      for (int c = 0; c < 4; ++c) {
        const float fraction =
            (c % 2 == 0 ? 1 - x_fractions[i] : x_fractions[i]) * (c < 2 ? 1 - y_fraction : y_fraction);
        const float weight = values[i][c] < 0 ? 0 : fraction;
        sum += weight * values[i][c];
        total += weight;
      }
      pixels[i] = round_to_type<T>(grid.low + grid.width * (sum / max_value(total, 1e-30F)));
    }
    pixels.store_aligned_values(&result(pack * Lanes, y));
  }
};

}  // namespace limen
