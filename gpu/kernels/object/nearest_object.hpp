#pragma once

#include "gpu/kernels/object/run_keys.hpp"
#include "gpu/kernels/window/distance.hpp"

// The exact Euclidean feature transform along rows, from the distances along columns. Of equally near foreground pixels
// the leftmost is taken, and then the upper one.
//
// The column of the nearest pixel never decreases with x. It is found by bisection for the first pixel of each pack,
// which bounds the search for the pixels between. So a row costs O(width log width), whatever the distance.
namespace limen {

struct NearestColumnSearch {
  static constexpr int pack_width = 8;

  /// To the nearest foreground pixel in the same column, in rows; `farthest` if there is none.
  ImageView<const uint16_t> column_distances;
  /// For each pack but the first: the nearest column of its first pixel, or that pixel's own if none is in range.
  ImageView<int> pack_columns;
  /// The square of a pixel's height over its width.
  double squared_aspect;
  /// Pixels are in range if their squared distance, in pixel widths, is below this.
  double squared_limit;
  /// The largest offset in columns, and the largest in rows, that is in range.
  int max_dx;
  int max_dy;

  /// The nearest columns of `Lanes` pixels from (x, y), searched between those of two packs; -1 if none is in range.
  template <int Lanes>
  LIMEN_HOST_DEVICE Pack<double, Lanes> find_columns(int x, int y, int left_pack, int right_pack) const {
    const int last_column = column_distances.size.width - 1;
    const int first = max_value(left_pack > 0 ? pack_columns(left_pack, y) : 0, x - max_dx);
    const int last = min_value(right_pack < pack_columns.size.width ? pack_columns(right_pack, y) : last_column,
                               x + Lanes - 1 + max_dx);
    const uint16_t* const distances = column_distances.get_row(y);
    // Columns are doubles, so that both selections use vectors of one width.
    Pack<double, Lanes> columns;
    Pack<double, Lanes> min_squares;
    for (int i = 0; i < Lanes; ++i) columns[i] = -1, min_squares[i] = squared_limit;
    for (int column = first; column <= last; ++column) {
      if (distances[column] > max_dy) continue;
      const double dy = distances[column];
      const double vertical_square = dy * dy * squared_aspect;
      const double first_dx = column - x;
      const double candidate = column;
      LIMEN_LANES
      for (int i = 0; i < Lanes; ++i) {
        const double square = (first_dx - i) * (first_dx - i) + vertical_square;
        columns[i] = square < min_squares[i] ? candidate : columns[i];
        min_squares[i] = min_value(min_squares[i], square);
      }
    }
    return columns;
  }
};

/// One level of the bisection: the packs at the odd multiples of `stride`.
struct FindPackColumns {
  NearestColumnSearch search;
  int stride;

  LIMEN_HOST_DEVICE void operator()(int index, int y) const {
    const int pack = (2 * index + 1) * stride;
    const int x = pack * NearestColumnSearch::pack_width;
    const bool is_foreground = search.column_distances(x, y) == 0;
    const int column = is_foreground ? x : int(search.find_columns<1>(x, y, pack - stride, pack + stride)[0]);
    search.pack_columns(pack, y) = column < 0 ? x : column;
  }
};

/// Writes the index of each pixel's nearest object for one pack, or `no_object`.
struct WriteNearestObjects {
  static constexpr uint32_t no_object = ~0U;
  static constexpr int lanes = NearestColumnSearch::pack_width;

  NearestColumnSearch search;
  ObjectKeys objects;
  ImageView<uint32_t> nearest_objects;

  LIMEN_HOST_DEVICE void operator()(int pack, int y) const {
    const Pack<double, lanes> columns = search.find_columns<lanes>(pack * lanes, y, pack, pack + 1);
    Pack<uint32_t, lanes> result;
    int column = -1;
    uint32_t object = no_object;
    for (int i = 0; i < lanes; ++i) {
      if (int(columns[i]) != column) {
        column = int(columns[i]);
        object = column < 0 ? no_object : find_object(column, y);
      }
      result[i] = object;
    }
    result.store_aligned_values(&nearest_objects(pack * lanes, y));
  }

  LIMEN_HOST_DEVICE uint32_t find_object(int column, int y) const {
    const int dy = search.column_distances(column, y);
    const bool is_above = y >= dy && objects.index.mask(column, y - dy);
    return uint32_t(objects(column, is_above ? y - dy : y + dy));
  }
};

}  // namespace limen
