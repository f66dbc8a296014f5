#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/warp.hpp"

namespace limen {

/// A warp's source positions in fixed point, so that both back ends read the same pixels.
struct SourceGrid {
  static constexpr int fraction_bits = 32;
  static constexpr int64_t half_pixel = int64_t{1} << (fraction_bits - 1);

  /// One source coordinate as a function of the result's pixel. Source pixel centres are integers.
  struct Coordinate {
    int64_t x_step;
    int64_t y_step;
    int64_t start;

    constexpr int64_t compute_position(int x, int y) const { return start + x * x_step + y * y_step; }
    constexpr int find_nearest(int x, int y) const {
      return int((compute_position(x, y) + half_pixel) >> fraction_bits);
    }
  };

  Coordinate column;
  Coordinate row;
  Size source_size;

  static SourceGrid make_grid(const Warp& warp) {
    const auto convert_to_fixed = [](double value) { return std::llround(std::ldexp(value, fraction_bits)); };
    const AffineMap& map = warp.to_source;
    // Exact at the central pixel, where a rotation often lands between two source pixels.
    const int x = warp.size.width / 2;
    const int y = warp.size.height / 2;
    const Point centre = map.map_point({x + 0.5, y + 0.5});
    const auto make_coordinate = [&](double Point::* axis) {
      Coordinate coordinate{convert_to_fixed(map.x_axis.*axis), convert_to_fixed(map.y_axis.*axis), 0};
      coordinate.start = convert_to_fixed(centre.*axis - 0.5) - coordinate.compute_position(x, y);
      return coordinate;
    };
    return {make_coordinate(&Point::x), make_coordinate(&Point::y), warp.source_size};
  }

  /// Whether the nearest source pixels of `count` pixels from (x, y) are at least `margin` inside the source.
  constexpr bool is_span_inside(int x, int y, int count, int margin) const {
    const Size inner{source_size.width - 2 * margin, source_size.height - 2 * margin};
    const auto is_inside = [&](int end) {
      return inner.contains_point(column.find_nearest(end, y) - margin, row.find_nearest(end, y) - margin);
    };
    return is_inside(x) && is_inside(x + count - 1);
  }

  /// Whether they all lie beyond one edge of the source.
  constexpr bool is_span_outside(int x, int y, int count) const {
    const auto is_beyond_edge = [&](const Coordinate& coordinate, int side) {
      const int first = coordinate.find_nearest(x, y);
      const int last = coordinate.find_nearest(x + count - 1, y);
      return (first < 0 && last < 0) || (first >= side && last >= side);
    };
    return is_beyond_edge(column, source_size.width) || is_beyond_edge(row, source_size.height);
  }
};

/// Calls `functor(x, y)` for every pack of `Functor::lanes` pixels, down the rows of one band before moving right. A
/// rotation then reads each source cache line once.
template <class Functor, int BandHeight = 64>
struct BandTraversal {
  static constexpr int band_height = BandHeight;

  Functor functor;
  Size size;

  constexpr Size get_grid() const {
    return {size.get_pitch() / Functor::lanes * band_height, divide_rounding_up(size.height, band_height)};
  }
  LIMEN_HOST_DEVICE void operator()(int index, int band) const {
    const int y = band * band_height + index % band_height;
    if (y < size.height) functor(index / band_height * Functor::lanes, y);
  }
};

/// Calls `functor(x, y)` for every pack, in raster order.
template <class Functor>
struct RowTraversal {
  Functor functor;
  Size size;

  constexpr Size get_grid() const { return {size.get_pitch() / Functor::lanes, size.height}; }
  LIMEN_HOST_DEVICE void operator()(int pack, int y) const { functor(pack * Functor::lanes, y); }
};

/// For Warp::is_permutation.
template <class T, int Lanes>
struct PermutePixels {
  static constexpr int lanes = Lanes;

  /// The source of the result's first pixel, and the distances to the sources of its neighbours.
  const T* origin;
  int64_t x_stride;
  int64_t y_stride;
  ImageView<T> result;

  LIMEN_HOST_DEVICE void operator()(int x, int y) const {
    const T* const first = origin + x * x_stride + y * y_stride;
    Pack<T, Lanes> values;
    const auto load_values = [&](int64_t stride) {
      for (int lane = 0; lane < Lanes; ++lane) values[lane] = first[lane * stride];
    };
    // Constant strides vectorise.
    if (x + Lanes > result.size.width) {
      for (int lane = 0; lane < Lanes; ++lane) values[lane] = x + lane < result.size.width ? first[lane * x_stride] : 0;
    } else if (x_stride == 1) {
      load_values(1);
    } else if (x_stride == -1) {
      load_values(-1);
    } else {
      load_values(x_stride);
    }
    values.store_aligned_values(&result(x, y));
  }
};

/// A result pixel is valid if the nearest source pixel is. That pixel also stands in for invalid neighbours, so that
/// they affect no value. Pixels outside the source are 0.
template <class T, int Lanes>
struct ResamplePixels {
  static constexpr int lanes = Lanes;

  ImageView<const T> source;
  /// Also excludes values that are not finite.
  ConstBitMaskView valid;
  SourceGrid grid;
  bool interpolates;
  ImageView<T> result;

  /// Two neighbours, which a CPU copies with one load.
  struct PixelPair {
    T left;
    T right;
  };

  /// 32-bit arithmetic gives the low half of the position, and vectorises.
  static constexpr float compute_fraction(const SourceGrid::Coordinate& coordinate, int x, int y) {
    const uint32_t bits = uint32_t(coordinate.compute_position(0, y)) + uint32_t(x) * uint32_t(coordinate.x_step);
    return float(int(bits >> 8)) * 0x1p-24F;
  }
  static constexpr float interpolate_values(float a, float b, float fraction) { return a + fraction * (b - a); }

  LIMEN_HOST_DEVICE T blend_corners(const float (&corners)[4], int x, int y) const {
    const float x_fraction = compute_fraction(grid.column, x, y);
    return round_to_type<T>(interpolate_values(interpolate_values(corners[0], corners[1], x_fraction),
                                               interpolate_values(corners[2], corners[3], x_fraction),
                                               compute_fraction(grid.row, x, y)));
  }

  LIMEN_HOST_DEVICE T resample_pixel(int x, int y) const {
    const int nearest_x = grid.column.find_nearest(x, y);
    const int nearest_y = grid.row.find_nearest(x, y);
    if (!source.size.contains_point(nearest_x, nearest_y)) return 0;
    const T nearest = source(nearest_x, nearest_y);
    if (!interpolates || !valid.is_valid_pixel(nearest_x, nearest_y)) return nearest;
    float corners[4];
    for (int corner = 0; corner < 4; ++corner) {
      const int column = int(grid.column.compute_position(x, y) >> SourceGrid::fraction_bits) + corner % 2;
      const int row = int(grid.row.compute_position(x, y) >> SourceGrid::fraction_bits) + corner / 2;
      const bool is_usable = source.size.contains_point(column, row) && valid.is_valid_pixel(column, row);
      corners[corner] = is_usable ? source(column, row) : nearest;
    }
    return blend_corners(corners, x, y);
  }

  LIMEN_HOST_DEVICE void operator()(int x, int y) const {
    Pack<T, Lanes> values;
    if (interpolates && !valid && grid.is_span_inside(x, y, Lanes, 1)) {
      // The loads are scalar, so they have a loop of their own and the arithmetic vectorises.
      const int64_t pitch = source.size.get_pitch();
      PixelPair upper[Lanes];
      PixelPair lower[Lanes];
      int64_t column = grid.column.compute_position(x, y);
      int64_t row = grid.row.compute_position(x, y);
      for (int lane = 0; lane < Lanes; ++lane, column += grid.column.x_step, row += grid.row.x_step) {
        const T* const pixel =
            source.data + (row >> SourceGrid::fraction_bits) * pitch + (column >> SourceGrid::fraction_bits);
        upper[lane] = *reinterpret_cast<const PixelPair*>(pixel);
        lower[lane] = *reinterpret_cast<const PixelPair*>(pixel + pitch);
      }
      for (int lane = 0; lane < Lanes; ++lane) {
        const float corners[4]{float(upper[lane].left), float(upper[lane].right), float(lower[lane].left),
                               float(lower[lane].right)};
        values[lane] = blend_corners(corners, x + lane, y);
      }
    } else if (grid.is_span_outside(x, y, Lanes)) {
      values = {};
    } else {
      for (int lane = 0; lane < Lanes; ++lane) values[lane] = resample_pixel(x + lane, y);
    }
    values.store_aligned_values(&result(x, y));
  }
};

/// Each bit is that of the nearest source pixel, and clear outside the source. A null `source` is full.
struct WarpMaskWord {
  static constexpr int lanes = word_bits;

  ConstBitMaskView source;
  SourceGrid grid;
  BitMaskView result;

  constexpr void operator()(int x, int y) const {
    uint64_t bits = !source && grid.is_span_inside(x, y, word_bits, 0) ? ~uint64_t{0} : 0;
    const bool is_uniform = bits != 0 || grid.is_span_outside(x, y, word_bits);
    for (int lane = 0; lane < word_bits && !is_uniform; ++lane) {
      const int column = grid.column.find_nearest(x + lane, y);
      const int row = grid.row.find_nearest(x + lane, y);
      bits |= uint64_t{grid.source_size.contains_point(column, row) && source.is_valid_pixel(column, row)} << lane;
    }
    result.get_row(y)[x / word_bits] = bits & result.size.get_in_bounds_bits(x / word_bits);
  }
};

}  // namespace limen
