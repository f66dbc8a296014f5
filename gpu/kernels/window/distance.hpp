#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

namespace limen {

/// Distances are clamped to this value, so that their squares fit 32 bits with a margin.
inline constexpr int distance_limit = 65000;

/// The row pass of the exact distance transform; its input is the distances along the columns.
///
/// The column of a pixel's nearest background pixel is non-decreasing in x. It is found by divide and conquer for the
/// first pixel of each pack; the other pixels search only between the results of the two enclosing packs.
struct RowDistances {
  static constexpr int pack_width = 16;

  const uint16_t* column_distances;
  int width;
  /// The column of the nearest background pixel, for each pack's first pixel. Element 0 is unused.
  int* nearest_columns;

  static constexpr int get_pack_count(int width) { return divide_rounding_up(width, pack_width); }
  /// Call find_nearest_column() for the odd multiples of this stride, then halve the stride and repeat.
  static constexpr int get_first_stride(int width) { return int(std::bit_floor(unsigned(get_pack_count(width) - 1))); }

  LIMEN_HOST_DEVICE void find_nearest_column(int pack, int stride) const {
    const int x = pack * pack_width;
    const int search_radius = column_distances[x];
    nearest_columns[pack] = x;
    if (search_radius <= 1) return;
    const int first = max_value(get_search_bound(pack - stride), x - search_radius);
    const int last = min_value(get_search_bound(pack + stride), x + search_radius);
    uint32_t min_square[pack_width];
    int best_columns[pack_width];
    for (int i = 0; i < pack_width; ++i) min_square[i] = ~0U, best_columns[i] = x;
    for (int start = first & -pack_width; start <= last; start += pack_width) {
      const auto heights = Pack<uint16_t, pack_width>::load_aligned_values(column_distances + start);
      LIMEN_LANES
      for (int i = 0; i < pack_width; ++i) {
        const uint32_t square = compute_clamped_square(start + i - x, heights[i]);
        const bool is_nearer = (square < min_square[i]) & (start + i < width);
        min_square[i] = is_nearer ? square : min_square[i];
        best_columns[i] = is_nearer ? start + i : best_columns[i];
      }
    }
    uint64_t best = ~uint64_t{0};
    LIMEN_LANES
    for (int i = 0; i < pack_width; ++i)
      best = min_value(best, uint64_t{min_square[i]} << 32 | uint32_t(best_columns[i]));
    nearest_columns[pack] = int(uint32_t(best));
  }

  /// The distances of `Lanes` pixels starting at `x`, all in one pack. `mask_row` is used to skip background pixels.
  template <int Lanes>
  LIMEN_HOST_DEVICE Pack<float, Lanes> compute_distances(int x, const uint64_t* mask_row) const {
    const uint32_t bits = uint32_t(mask_row[unsigned(x) / word_bits] >> (x & 63)) & ((1U << Lanes) - 1);
    Pack<float, Lanes> distances{};
    if (bits == 0) return distances;
    const int first = (bits & 1) != 0 ? get_search_bound(x / pack_width) : x + find_lowest_set_bit(bits) - 1;
    const int last = min_value(get_search_bound(x / pack_width + 1), bits >> (Lanes - 1) != 0 ? width : x + Lanes - 1);
    // (dx - i)² = dx² - 2 dx i + i², with dx = column - x. The i² term is added last; `bias` keeps the partial sum
    // positive.
    constexpr uint32_t bias = Lanes * Lanes;
    uint32_t min_square[Lanes];
    LIMEN_LANES
    for (int i = 0; i < Lanes; ++i) min_square[i] = ~0U;
    for (int column = first; column <= last; ++column) {
      const uint32_t square = compute_clamped_square(column - x, column_distances[column]) + bias;
      LIMEN_LANES
      for (int i = 0; i < Lanes; ++i) min_square[i] = min_value(min_square[i], square - (column - x) * 2 * i);
    }
    LIMEN_LANES
    for (int i = 0; i < Lanes; ++i) distances[i] = std::sqrt(float((bits >> i) & 1 ? min_square[i] + i * i - bias : 0));
    return distances;
  }

 protected:
  constexpr int get_search_bound(int pack) const {
    return pack == 0 ? 0 : pack < get_pack_count(width) ? nearest_columns[pack] : width - 1;
  }

 private:
  /// dx² + height², saturated well above `max_distance` squared. |dx| is at most `max_distance` plus two pack widths.
  static constexpr uint32_t compute_clamped_square(int dx, uint32_t height) {
    constexpr uint32_t max_square = uint32_t{distance_limit + 200} * (distance_limit + 200);
    return min_value(uint32_t(dx) * uint32_t(dx), max_square - height * height) + height * height;
  }
};

/// RowDistances for pixels with height / width = `aspect`. Distances are in pixel widths, and at least 1 in the
/// foreground, as the watershed requires.
struct AnisotropicRowDistances : RowDistances {
  double aspect;

  LIMEN_HOST_DEVICE void find_nearest_column(int pack, int stride) const {
    nearest_columns[pack] =
        search_columns(pack * pack_width, get_search_bound(pack - stride), get_search_bound(pack + stride));
  }

  template <int Lanes>
  LIMEN_HOST_DEVICE Pack<float, Lanes> compute_distances(int x, const uint64_t* /*mask_row*/) const {
    Pack<float, Lanes> distances{};
    for (int i = 0; i < Lanes && x + i < width; ++i) {
      const int column = search_columns(x + i, get_search_bound(x / pack_width), get_search_bound(x / pack_width + 1));
      const auto distance = float(std::sqrt(get_squared_distance(x + i, column)));
      distances[i] = distance > 0 ? clamp_value(distance, 1, distance_limit) : 0;
    }
    return distances;
  }

 private:
  LIMEN_HOST_DEVICE double get_squared_distance(int x, int column) const {
    const double height =
        column_distances[column] < distance_limit ? aspect * column_distances[column] : distance_limit;
    return double(column - x) * (column - x) + height * height;
  }

  /// The column that contains the background pixel nearest to pixel `x`; the candidates are `x` and [first, last].
  LIMEN_HOST_DEVICE int search_columns(int x, int first, int last) const {
    int best = x;
    double min_square = get_squared_distance(x, x);
    const int search_radius = int(min_value(std::sqrt(min_square), double{distance_limit}));
    for (int column = max_value(first, x - search_radius); column <= min_value(last, x + search_radius); ++column) {
      const double square = get_squared_distance(x, column);
      best = square < min_square ? column : best;
      min_square = min_value(square, min_square);
    }
    return best;
  }
};

/// Calls `callback` with a RowDistances if `aspect` is 1, else with an AnisotropicRowDistances. The callback must set
/// its pointers.
void visit_row_distances(double aspect, auto&& callback) {
  if (aspect == 1) return callback(RowDistances{});
  callback(AnisotropicRowDistances{{}, aspect});
}

}  // namespace limen
