#include "gpu/cpu/coverage.hpp"
#include "gpu/cpu/histogram_median.hpp"
#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/primitives.hpp"
#include "gpu/cpu/ranked_median.hpp"
#include "gpu/kernels/window/median_network.hpp"

namespace limen::cpu {
namespace {

template <int Radius, class T>
void filter_strip_by_network(ImageView<const T> image, ImageView<T> result, int top, int bottom) {
  constexpr int output_rows = Radius >= 3 ? 2 : 4;
  constexpr int input_rows = output_rows + 2 * Radius;
  constexpr int block_width = word_bits;
  const int width = image.size.width;
  // The blocks at either end are copied with their mirrored margins; the rest is read in place.
  const int inner_end = std::max((width - Radius) / block_width * block_width, block_width);
  std::array<std::array<T, block_width + 2 * Radius>, input_rows> border_blocks{};
  std::vector<T> scratch_row(image.size.get_pitch());

  for (int y = top; y < bottom; y += output_rows) {
    const auto source = network::generate_array<input_rows>(
        [&](size_t i) { return image.get_row(mirror_index(y - Radius + int(i), image.size.height)); });
    for (int left = 0; left < width;) {
      const bool is_interior = left > 0 && left < inner_end;
      const int count = is_interior ? inner_end - left : block_width;
      for (int row = 0; !is_interior && row < input_rows; ++row) {
        std::copy_n(source[row] + left, block_width, &border_blocks[row][Radius]);
        const int in_bounds_width = min_value(block_width, width - left);
        for (int i = 0; i < Radius; ++i) {
          border_blocks[row][i] = source[row][mirror_index(left - Radius + i, width)];
          border_blocks[row][Radius + in_bounds_width + i] =
              source[row][mirror_index(left + in_bounds_width + i, width)];
        }
      }
      const auto in = network::generate_array<input_rows>(
          [&](size_t i) -> const T* { return is_interior ? source[i] + left - Radius : border_blocks[i].data(); });
      const auto out = network::generate_array<output_rows>(
          [&](size_t i) { return (y + int(i) < bottom ? result.get_row(y + int(i)) : scratch_row.data()) + left; });
#pragma GCC ivdep
      for (int x = 0; x < count / block_width * block_width; ++x) {
        const auto medians = network::compute_medians<Radius, output_rows>(
            [&](int row) { return network::generate_array<2 * Radius + 1>([&](size_t i) { return in[row][x + i]; }); });
        for (int i = 0; i < output_rows; ++i) out[i][x] = medians[i];
      }
      left += count;
    }
  }
}

void filter_by_histogram(ImageView<const uint8_t> image, ConstBitMaskView valid, int radius,
                         ImageView<uint8_t> result) {
  parallel_for_strips(image.size, 16 * radius, [&](int top, int bottom) {
    HistogramMedian filter(image, valid, radius);
    for (int x = 0; x < image.size.width; x += HistogramMedian::stripe_width)
      filter.filter_stripe(x, top, bottom, result);
  });
}

/// If `only_masked_tiles`, filters only the tiles whose windows contain an invalid pixel.
template <class T>
void filter_by_rank(ImageView<const T> image, ConstBitMaskView valid, int radius, bool only_masked_tiles,
                    ImageView<T> result) {
  const int side = RankedMedian<T>::get_tile_side(radius);
  const Size tiles{divide_rounding_up(image.size.width, side), divide_rounding_up(image.size.height, side)};
  parallel_for_chunks(tiles.get_area(), 1, [&](size_t first, size_t end) {
    RankedMedian<T> filter(image, radius);
    for (size_t tile = first; tile < end; ++tile) {
      const int left = int(tile % tiles.width) * side;
      const int top = int(tile / tiles.width) * side;
      const Size size{min_value(side, image.size.width - left), min_value(side, image.size.height - top)};
      if (!Coverage(valid, left, top, size, 0).any_valid) continue;
      const bool all_valid = Coverage(valid, left, top, size, radius).all_valid;
      if (!(all_valid && only_masked_tiles))
        filter.filter_tile(left, top, size, all_valid ? ConstBitMaskView{} : valid, result);
    }
  });
}

}  // namespace

AnyImage WindowOpsImpl::apply_median_filter(const AnyImage& image, const BitMask& valid, int radius) {
  return std::visit(
      [&]<class T>(const Image<T>& typed) -> AnyImage {
        Image<T> result(typed.get_backend(), typed.get_size());
        const auto filter_by_network = [&]<int Radius>(std::integral_constant<int, Radius>) {
          parallel_for_strips(typed.get_size(), 16, [&](int top, int bottom) {
            filter_strip_by_network<Radius>(typed.get_view(), result.get_view(), top, bottom);
          });
        };
        const bool has_network = network::dispatch_radius(radius, filter_by_network);
        if constexpr (sizeof(T) == 1) {
          if (!has_network) {
            filter_by_histogram(typed.get_view(), valid.get_view(), radius, result.get_view());
            return result;
          }
        }
        if (valid || !has_network)
          filter_by_rank(typed.get_view(), valid.get_view(), radius, has_network, result.get_view());
        return result;
      },
      image);
}

}  // namespace limen::cpu
