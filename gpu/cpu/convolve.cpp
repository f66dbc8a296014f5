#include <cmath>
#include <vector>

#include "gpu/cpu/parallel.hpp"
#include "gpu/cpu/primitives.hpp"
#include "gpu/cpu/rows.hpp"

namespace limen::cpu {
namespace {

/// The row pitch is a multiple of this width.
constexpr int block_width = word_bits;
/// Rows accumulated together. Fewer independent sums would not hide the multiply-add latency.
constexpr int interleaved_row_count = 4;

/// Adds the taps in order with fused multiply-adds, as the CUDA kernel does, so that the results are bit-identical. The
/// sums of `Lanes` columns stay in vector registers throughout the loop over the weights.
template <int Lanes>
void convolve_block(std::span<const float> weights, auto&& get_input, auto&& get_output) {
  for (int left = 0; left < block_width; left += Lanes) {
    float sums[interleaved_row_count][Lanes] = {};
    for (size_t k = 0; k < weights.size(); ++k) {
      for (int row = 0; row < interleaved_row_count; ++row) {
        const float* values = get_input(row, k) + left;
        for (int i = 0; i < Lanes; ++i) sums[row][i] = std::fma(weights[k], values[i], sums[row][i]);
      }
    }
    for (int row = 0; row < interleaved_row_count; ++row) {
      auto* __restrict pixels = get_output(row) + left;
      for (int i = 0; i < Lanes; ++i)
        pixels[i] = round_to_type<std::remove_pointer_t<decltype(get_output(row))>>(sums[row][i]);
    }
  }
}

template <int Lanes, class T>
void convolve_strip(ImageView<const T> image, std::span<const float> weights, ImageView<T> result, int top,
                    int bottom) {
  const int width = image.size.width;
  const int height = image.size.height;
  const int radius = int(weights.size() / 2);
  // Process `batch_rows` rows per block of columns, so that the input rows stay in the cache.
  constexpr int batch_rows = 16;
  const size_t line_length = image.size.get_pitch() + 2 * size_t(radius);
  std::vector<float> lines(batch_rows * line_length);
  const auto get_line = [&](int row) { return lines.data() + row * line_length; };
  struct alignas(64) Row {
    float values[block_width];
  };
  std::vector<Row> column(batch_rows + 2 * size_t(radius));
  std::array<T, block_width> scratch_row;

  for (int y = top; y < bottom; y += batch_rows) {
    const int row_count = std::min(batch_rows, bottom - y);
    for (int x = 0; x < width; x += block_width) {
      for (int row = 0; row < row_count + 2 * radius; ++row) {
        const T* pixels = image.get_row(mirror_index(y + row - radius, height)) + x;
        for (size_t i = 0; i < block_width; i += 64 / sizeof(T)) __builtin_prefetch(pixels + 2 * block_width + i);
        float* __restrict converted = column[row].values;
        for (int i = 0; i < block_width; ++i) converted[i] = pixels[i];
      }
      for (int first = 0; first < row_count; first += interleaved_row_count) {
        convolve_block<Lanes>(
            weights, [&](int row, size_t k) { return column[first + row + k].values; },
            [&](int row) { return get_line(first + row) + radius + x; });
      }
    }
    for (int row = 0; row < row_count; ++row) mirror_margins(get_line(row) + radius, width, radius);
    for (int first = 0; first < row_count; first += interleaved_row_count) {
      for (int x = 0; x < width; x += block_width) {
        convolve_block<Lanes>(
            weights, [&](int row, size_t k) { return get_line(first + row) + x + k; },
            [&](int row) { return first + row < row_count ? &result(x, y + first + row) : scratch_row.data(); });
      }
    }
  }
}

}  // namespace

AnyImage WindowOpsImpl::convolve_image(const AnyImage& image, std::span<const float> weights) {
  return std::visit(
      [&]<class T>(const Image<T>& typed) -> AnyImage {
        Image<T> result(typed.get_backend(), typed.get_size());
        parallel_for_strips(typed.get_size(), 16, [&](int top, int bottom) {
          if (get_instruction_set() == InstructionSet::avx512)
            return convolve_strip<32>(typed.get_view(), weights, result.get_view(), top, bottom);
          convolve_strip<16>(typed.get_view(), weights, result.get_view(), top, bottom);
        });
        return result;
      },
      image);
}

}  // namespace limen::cpu
