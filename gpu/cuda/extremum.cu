#include "gpu/cuda/lanes.cuh"
#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/packs.cuh"
#include "gpu/cuda/primitives.hpp"

namespace limen::cuda {
namespace {

template <bool IsMaximum, class T>
__device__ Lanes<T> select_extremum(Lanes<T> a, Lanes<T> b) {
  return IsMaximum ? max_value(a, b) : min_value(a, b);
}

/// Sixteen bytes of a row.
template <bool IsMaximum, class T>
struct RowSegment {
  static constexpr int pixel_count = 4 * Lanes<T>::count;
  using Registers = Pack<Lanes<T>, 4>;

  Registers registers;

  static __device__ RowSegment load_segment(const T* from) {
    return {Registers::load_aligned_values(reinterpret_cast<const Lanes<T>*>(from))};
  }
  __device__ void store_segment(T* to) const { registers.store_aligned_values(reinterpret_cast<Lanes<T>*>(to)); }
  __device__ void merge_segment(const RowSegment& other) {
#pragma unroll
    for (int i = 0; i < 4; ++i) registers[i] = select_extremum<IsMaximum>(registers[i], other.registers[i]);
  }
};

/// The van Herk/Gil-Werman algorithm: the windows of 2 * radius + 1 consecutive rows share a pivot row, so each result
/// combines one running extremum upward from the pivot and one downward. The border is replicated, which is equivalent
/// to mirroring here.
template <bool IsMaximum, class T>
__global__ void filter_columns_kernel(ImageView<const T> image, int radius, ImageView<T> result) {
  using Row = RowSegment<IsMaximum, T>;
  constexpr int batch_size = 4;
  const int segments_per_row = image.size.get_pitch() / Row::pixel_count;
  const int x = int(get_thread_index() % segments_per_row) * Row::pixel_count;
  const int top = int(get_thread_index() / segments_per_row) * (2 * radius + 1);
  if (top >= image.size.height) return;
  const int bottom = min_value(top + 2 * radius + 1, image.size.height);
  const auto load_row = [&](int y) { return Row::load_segment(&image(x, clamp_value(y, 0, image.size.height - 1))); };

  // Batch the loads, because the compiler cannot reorder a load before a store.
  const Row pivot = load_row(top + radius);
  Row running = pivot;
  for (int y = top + 2 * radius; y >= top; y -= batch_size) {
    Row rows[batch_size];
#pragma unroll
    for (int i = 0; i < batch_size; ++i) rows[i] = load_row(max_value(y - i, top) - radius);
#pragma unroll
    for (int i = 0; i < batch_size; ++i) {
      running.merge_segment(rows[i]);
      if (y - i >= top && y - i < bottom) running.store_segment(&result(x, y - i));
    }
  }
  running = pivot;
  for (int y = top + 1; y < bottom; y += batch_size) {
    Row rows[batch_size];
    Row above[batch_size];
#pragma unroll
    for (int i = 0; i < batch_size; ++i) {
      rows[i] = load_row(min_value(y + i, bottom - 1) + radius);
      above[i] = Row::load_segment(&result(x, min_value(y + i, bottom - 1)));
    }
#pragma unroll
    for (int i = 0; i < batch_size; ++i) {
      running.merge_segment(rows[i]);
      above[i].merge_segment(running);
      if (y + i < bottom) above[i].store_segment(&result(x, y + i));
    }
  }
}

constexpr int row_threads = 256;
constexpr int row_registers = 2048;

/// A block holds part of a row in shared memory, and doubles each element's window length in every iteration.
template <bool IsMaximum, class T>
__global__ void __launch_bounds__(row_threads)
    filter_rows_kernel(ImageView<const T> image, int radius, ImageView<T> result) {
  using Row = RowSegment<IsMaximum, T>;
  constexpr int lanes = Lanes<T>::count;
  constexpr int output_width = row_registers * lanes;
  const int blocks_per_row = divide_rounding_up(image.size.width, output_width);
  const int y = int(blockIdx.x / blocks_per_row);
  const int left = int(blockIdx.x % blocks_per_row) * output_width;
  const int width = min_value(output_width, image.size.get_pitch() - left);
  const int margin = round_up_to_multiple(radius, Row::pixel_count);
  const int register_count = (width + 2 * margin) / lanes;
  Lanes<T>* line = get_shared_memory<Lanes<T>>();
  Lanes<T>* next = line + register_count + 4;

  for (int i = threadIdx.x * 4; i < register_count; i += row_threads * 4) {
    const MirroredColumns<T, Row::pixel_count> columns(left - margin + i * lanes, image.size.width);
    bit_cast<Row>(columns.load_pack(image.get_row(y))).registers.store_aligned_values(line + i);
  }
  __syncthreads();
  const int side = 2 * radius + 1;
  int window_length = 1;
  for (; 2 * window_length < side; window_length *= 2) {
    const int count = register_count - window_length / lanes;
#pragma unroll 4
    for (int i = threadIdx.x; i < count; i += row_threads)
      next[i] = select_extremum<IsMaximum>(line[i], Lanes<T>::load_at_offset(line + i, window_length));
    __syncthreads();
    Lanes<T>* const completed_line = next;
    next = line;
    line = completed_line;
  }
  auto* out = reinterpret_cast<Lanes<T>*>(&result(left, y));
  const int first = margin - radius;
  for (int i = threadIdx.x; i < width / lanes; i += row_threads) {
    out[i] = select_extremum<IsMaximum>(Lanes<T>::load_at_offset(line + i, first),
                                        Lanes<T>::load_at_offset(line + i, first + side - window_length));
  }
}

template <bool IsMaximum, class T>
AnyImage compute_extremum_image(const Image<T>& image, int radius) {
  constexpr int lanes = Lanes<T>::count;
  const Size size = image.get_size();
  Image<T> columns(image.get_backend(), size);
  const size_t thread_count = size_t(size.get_pitch() / (4 * lanes)) * divide_rounding_up(size.height, 2 * radius + 1);
  launch_kernel(filter_columns_kernel<IsMaximum, T>, LaunchConfig::make_for_items(thread_count, 128), image.get_view(),
                radius, columns.get_view());

  Image<T> result(image.get_backend(), size);
  const auto block_count = unsigned(divide_rounding_up(size.width, row_registers * lanes) * size.height);
  const size_t register_count = row_registers + 2 * round_up_to_multiple(radius, 4 * lanes) / lanes + 4;
  launch_kernel(filter_rows_kernel<IsMaximum, T>, {block_count, row_threads, 2 * register_count * sizeof(Lanes<T>)},
                columns.get_view(), radius, result.get_view());
  return result;
}

}  // namespace

AnyImage WindowOpsImpl::apply_extremum_filter(const AnyImage& image, int radius, Extremum extremum) {
  return std::visit(
      [&](const auto& typed) {
        return extremum == Extremum::maximum ? compute_extremum_image<true>(typed, radius)
                                             : compute_extremum_image<false>(typed, radius);
      },
      image);
}

}  // namespace limen::cuda
