#include <algorithm>
#include <vector>

#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/packs.cuh"
#include "gpu/cuda/primitives.hpp"

// Both passes in one kernel, for any radius: a block filters eight rows vertically into shared memory, then
// horizontally. In each pass a thread accumulates eight adjacent sums, so each loaded value is used eight times.
namespace limen::cuda {
namespace {

constexpr int batch_size = 8;
constexpr int columns_per_thread = 4;
constexpr int thread_count = 128;

struct Taps {
  /// `batch_size` zeros, then the weights centred and zero-padded: 2 * (margin + batch_size) elements in total.
  const float* weights;
  /// The radius, rounded up so that the input count is a multiple of `batch_size`.
  int margin;

  constexpr int get_input_count() const { return 2 * margin + batch_size; }
};

/// The weights that a batch of inputs needs for a batch of sums.
struct BatchWeights {
  Pack<float, 2 * batch_size> weights;

  __device__ BatchWeights(Taps taps, int first_input)
      : weights(Pack<float, 2 * batch_size>::load_aligned_values(taps.weights + first_input)) {}
  __device__ float operator()(int input, int sum) const { return weights[batch_size + input - sum]; }
};

template <class T>
__device__ void filter_columns(ImageView<const T> image, Taps taps, int x, int top, float* tile, int tile_width) {
  const MirroredColumns<T, columns_per_thread> columns(x, image.size.width);
  const int first_row = top - taps.margin;
  const bool rows_inside = first_row >= 0 && first_row + taps.get_input_count() <= image.size.height;
  Pack<float, columns_per_thread> sums[batch_size] = {};
  for (int first = 0; first < taps.get_input_count(); first += batch_size) {
    Pack<T, columns_per_thread> pixels[batch_size];
    if (rows_inside && columns.is_in_bounds()) {
      const T* start = &image(x, first_row + first);
#pragma unroll
      for (int i = 0; i < batch_size; ++i)
        pixels[i] = Pack<T, columns_per_thread>::load_aligned_values(start + i * image.size.get_pitch());
    } else {
#pragma unroll
      for (int i = 0; i < batch_size; ++i)
        pixels[i] = columns.load_pack(image.get_row(mirror_index(first_row + first + i, image.size.height)));
    }
    const BatchWeights weight(taps, first);
#pragma unroll
    for (int i = 0; i < batch_size; ++i) {
#pragma unroll
      for (int column = 0; column < columns_per_thread; ++column) {
        const float value = float(pixels[i][column]);
#pragma unroll
        for (int row = 0; row < batch_size; ++row) sums[row][column] = fmaf(weight(i, row), value, sums[row][column]);
      }
    }
  }
#pragma unroll
  for (int row = 0; row < batch_size; ++row) sums[row].store_aligned_values(tile + row * tile_width);
}

/// Filters `batch_size` pixels in each of `Rows` rows, loading the weights once for all rows.
template <int Rows, class T>
__device__ void filter_rows(const float* tile, int tile_width, Taps taps, ImageView<T> result, int x, int y) {
  float sums[Rows][batch_size] = {};
  for (int first = 0; first < taps.get_input_count(); first += batch_size) {
    const BatchWeights weight(taps, first);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const auto values = Pack<float, batch_size>::load_aligned_values(tile + 2 * row * tile_width + first);
#pragma unroll
      for (int i = 0; i < batch_size; ++i) {
#pragma unroll
        for (int sum = 0; sum < batch_size; ++sum) sums[row][sum] = fmaf(weight(i, sum), values[i], sums[row][sum]);
      }
    }
  }
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    Pack<T, batch_size> pixels;
#pragma unroll
    for (int i = 0; i < batch_size; ++i) pixels[i] = round_to_type<T>(sums[row][i]);
    if (y + 2 * row < result.size.height) pixels.store_aligned_values(&result(x, y + 2 * row));
  }
}

template <class T>
__global__ void __launch_bounds__(thread_count)
    convolve_image_kernel(ImageView<const T> image, Taps taps, int output_width, ImageView<T> result) {
  float* tile = get_shared_memory<float>();
  const int tiles_per_row = divide_rounding_up(image.size.width, output_width);
  const int left = int(blockIdx.x % tiles_per_row) * output_width;
  const int top = int(blockIdx.x / tiles_per_row) * batch_size;
  const int width = min_value(output_width, round_up_to_multiple(image.size.width - left, batch_size));
  // Four padding columns put odd and even rows in different shared memory banks; adjacent threads read one of each.
  const int tile_width = output_width + 2 * taps.margin + 4;

  for (int x = threadIdx.x * columns_per_thread; x < width + 2 * taps.margin; x += thread_count * columns_per_thread) {
    filter_columns(image, taps, left - taps.margin + x, top, tile + x, tile_width);
  }
  __syncthreads();
  const int row = threadIdx.x % 2;
  for (int x = threadIdx.x / 2 * batch_size; x < width; x += thread_count / 2 * batch_size) {
    filter_rows<batch_size / 2>(tile + row * tile_width + x, tile_width, taps, result, left + x, top + row);
  }
}

}  // namespace

AnyImage WindowOpsImpl::convolve_image(const AnyImage& image, std::span<const float> weights) {
  const int radius = int(weights.size() / 2);
  const int margin = round_up_to_multiple(radius, batch_size / 2);
  std::vector<float> padded(2 * margin + 2 * batch_size);
  std::ranges::copy(weights, padded.begin() + batch_size + margin - radius);
  const Array<float> device_weights(image.get_backend(), padded);

  // Wider tiles reduce the margin overhead. The upper limit fits the shared memory of the smallest supported device.
  constexpr int columns_per_iteration = thread_count * columns_per_thread;
  const int tile_columns =
      std::min(round_up_to_multiple(12 * margin, columns_per_iteration), 3 * columns_per_iteration);
  const int output_width = tile_columns - 2 * margin;
  const Size size = image.get_size();
  const LaunchConfig config{
      unsigned(divide_rounding_up(size.width, output_width) * divide_rounding_up(size.height, batch_size)),
      thread_count, batch_size * (tile_columns + 4) * sizeof(float)};
  return std::visit(
      [&]<class T>(const Image<T>& typed) -> AnyImage {
        Image<T> result(typed.get_backend(), size);
        launch_kernel(convolve_image_kernel<T>, config, typed.get_view(), Taps{device_weights.get_data(), margin},
                      output_width, result.get_view());
        return result;
      },
      image);
}

}  // namespace limen::cuda
