#include "gpu/cuda/distances.hpp"
#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/primitives.hpp"
#include "gpu/kernels/window/distance.hpp"

// The mask is transposed, 32 rows to a word, so that a bit scan finds the nearest clear pixel in a column.
namespace limen::cuda {
namespace {

constexpr int band_rows = 32;

/// Bit i of background(x, band) is set if the pixel in column x and row i of the band is clear.
__global__ void transpose_background_kernel(ConstBitMaskView mask, ImageView<uint32_t> background) {
  const int lane = threadIdx.x % warp_size;
  const int word = int(get_thread_index() / warp_size % mask.size.get_words_per_row());
  const int band = int(get_thread_index() / warp_size / mask.size.get_words_per_row());
  if (band >= background.size.height) return;
  const int y = band * band_rows + lane;
  const uint64_t clear_bits = y < mask.size.height ? ~mask.get_row(y)[word] : 0;
  for (int half = 0; half < word_bits; half += warp_size) {
    uint32_t column_bits = 0;
#pragma unroll
    for (int column = 0; column < warp_size; ++column) {
      const uint32_t bits = __ballot_sync(full_warp_mask, (uint32_t(clear_bits >> half) >> column) & 1);
      if (column == lane) column_bits = bits;
    }
    background(word * word_bits + half + lane, band) = column_bits;
  }
}

/// The distance to the nearest clear pixel above the band's first row (`direction` < 0) or below its last row
/// (`direction` > 0).
__device__ int find_background_distance(ImageView<const uint32_t> background, int x, int band, int direction) {
  int distance = 1;
  for (band += direction; band >= 0 && band < background.size.height && distance < distance_limit; band += direction) {
    const uint32_t bits = background(x, band);
    if (bits != 0) return distance + (direction < 0 ? __clz(bits) : __ffs(bits) - 1);
    distance += band_rows;
  }
  return distance_limit;
}

/// A thread writes two columns of a band.
__global__ void measure_columns_kernel(ImageView<const uint32_t> background, ImageView<uint16_t> distances) {
  const int pair_count = distances.size.get_pitch() / 2;
  const int x = int(get_thread_index() % pair_count) * 2;
  const int band = int(get_thread_index() / pair_count);
  if (band >= background.size.height) return;
  Pack<uint16_t, 2> rows[band_rows];
#pragma unroll
  for (int column = 0; column < 2; ++column) {
    const uint32_t bits = background(x + column, band);
    int distance = (bits & 1) != 0 ? 0 : find_background_distance(background, x + column, band, -1) - 1;
#pragma unroll
    for (int i = 0; i < band_rows; ++i) {
      distance = (bits >> i) & 1 ? 0 : distance + 1;
      rows[i][column] = uint16_t(min_value(distance, distance_limit));
    }
    distance = (bits >> 31) != 0 ? 0 : find_background_distance(background, x + column, band, +1) - 1;
#pragma unroll
    for (int i = band_rows - 1; i >= 0; --i) {
      distance = min_value(distance + 1, int{rows[i][column]});
      rows[i][column] = uint16_t(distance);
    }
  }
#pragma unroll
  for (int i = 0; i < band_rows; ++i) {
    if (band * band_rows + i < distances.size.height) rows[i].store_aligned_values(&distances(x, band * band_rows + i));
  }
}

template <class Row>
struct RowDistanceViews {
  Row prototype;
  ImageView<const uint16_t> columns;
  ImageView<int> nearest_columns;

  __device__ Row operator[](int y) const {
    Row row = prototype;
    static_cast<RowDistances&>(row) = {columns.get_row(y), columns.size.width, nearest_columns.get_row(y)};
    return row;
  }
};

template <class Row>
__global__ void find_nearest_columns_kernel(RowDistanceViews<Row> rows, int stride, uint32_t threads_per_row) {
  const uint32_t y = get_thread_index() / threads_per_row;
  if (y < rows.nearest_columns.size.height)
    rows[y].find_nearest_column(int(2 * (get_thread_index() % threads_per_row) + 1) * stride, stride);
}

constexpr int lanes = 4;

template <class Row>
__global__ void measure_rows_kernel(RowDistanceViews<Row> rows, ConstBitMaskView mask, ImageView<float> distances) {
  const uint32_t threads_per_row = mask.size.get_pitch() / lanes;
  const int x = int(get_thread_index() % threads_per_row) * lanes;
  const uint32_t y = get_thread_index() / threads_per_row;
  if (y < mask.size.height)
    rows[y].template compute_distances<lanes>(x, mask.get_row(y)).store_aligned_values(&distances(x, y));
}

template <class Row>
void measure_rows(const Row& prototype, const Image<uint16_t>& columns, const BitMask& mask, Image<float>& result) {
  const Size size = mask.get_size();
  const int pack_count = RowDistances::get_pack_count(size.width);
  Image<int> nearest_columns(mask.get_backend(), {pack_count, size.height});
  const RowDistanceViews<Row> rows{prototype, columns.get_view(), nearest_columns.get_view()};
  for (int stride = RowDistances::get_first_stride(size.width); stride > 0; stride /= 2) {
    const uint32_t threads_per_row = divide_rounding_up(pack_count - stride, 2 * stride);
    launch_kernel(find_nearest_columns_kernel<Row>,
                  LaunchConfig::make_for_items(size_t{threads_per_row} * size.height, 64), rows, stride,
                  threads_per_row);
  }
  launch_kernel(measure_rows_kernel<Row>, LaunchConfig::make_for_items(size.get_padded_pixel_count() / lanes), rows,
                mask.get_view(), result.get_view());
}

}  // namespace

Image<uint16_t> compute_column_distances(const BitMask& mask) {
  Image<uint32_t> background(mask.get_backend(),
                             {mask.get_size().width, divide_rounding_up(mask.get_size().height, band_rows)});
  launch_kernel(transpose_background_kernel,
                LaunchConfig::make_for_items(background.get_size().get_word_count() * warp_size), mask.get_view(),
                background.get_view());
  Image<uint16_t> distances(mask.get_backend(), mask.get_size());
  launch_kernel(measure_columns_kernel,
                LaunchConfig::make_for_items(background.get_size().get_padded_pixel_count() / 2), background.get_view(),
                distances.get_view());
  return distances;
}

Image<float> WindowOpsImpl::compute_distance_transform(const BitMask& mask, double aspect) {
  const Image<uint16_t> columns = compute_column_distances(mask);
  Image<float> result(mask.get_backend(), mask.get_size());
  visit_row_distances(aspect, [&](const auto& prototype) { measure_rows(prototype, columns, mask, result); });
  return result;
}

}  // namespace limen::cuda
