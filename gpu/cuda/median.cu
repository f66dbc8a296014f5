#include "gpu/cuda/lanes.cuh"
#include "gpu/cuda/packs.cuh"
#include "gpu/cuda/primitives.hpp"
#include "gpu/cuda/sliced_median.cuh"
#include "gpu/kernels/window/median_network.hpp"

namespace limen::cuda {
namespace {

/// 8-bit pixels are widened, because only 16-bit pairs have a native SIMD minimum instruction.
template <class T>
using ComparisonType = std::conditional_t<sizeof(T) == 1, uint16_t, T>;

template <int Radius>
constexpr int rows_per_thread = 16 >> max_value(Radius - 1, 1);

/// A thread filters one register's width of several rows.
template <int Radius, class T>
__global__ void __launch_bounds__(128) run_median_network_kernel(ImageView<const T> image, ImageView<T> result) {
  using Value = Lanes<ComparisonType<T>>;
  constexpr int lanes = Value::count;
  constexpr int output_rows = rows_per_thread<Radius>;
  constexpr int margin = round_up_to_multiple(Radius, lanes);
  constexpr int register_count = 2 * margin / lanes + 1;
  const int pitch = image.size.get_pitch();
  const int x = int(get_thread_index() % (pitch / lanes)) * lanes;
  const int top = int(get_thread_index() / (pitch / lanes)) * output_rows;
  if (x >= image.size.width || top >= image.size.height) return;

  const auto widen_pixels = [](Pack<T, lanes> pixels) {
    Pack<ComparisonType<T>, lanes> wide;
    for (int i = 0; i < lanes; ++i) wide[i] = pixels[i];
    return bit_cast<Value>(wide);
  };
  Value loaded[output_rows + 2 * Radius][register_count];
  if (x >= margin && x + lanes + margin <= image.size.width && top >= Radius &&
      top + output_rows + Radius <= image.size.height) {
    const T* corner = &image(x - margin, top - Radius);
#pragma unroll
    for (int row = 0; row < output_rows + 2 * Radius; ++row) {
#pragma unroll
      for (int i = 0; i < register_count; ++i)
        loaded[row][i] = widen_pixels(Pack<T, lanes>::load_aligned_values(corner + row * pitch + i * lanes));
    }
  } else {
#pragma unroll
    for (int i = 0; i < register_count; ++i) {
      const MirroredColumns<T, lanes> columns(x - margin + i * lanes, image.size.width);
#pragma unroll
      for (int row = 0; row < output_rows + 2 * Radius; ++row) {
        loaded[row][i] =
            widen_pixels(columns.load_pack(image.get_row(mirror_index(top - Radius + row, image.size.height))));
      }
    }
  }

  const auto medians = network::compute_medians<Radius, output_rows>([&](int row) {
    return network::generate_array<2 * Radius + 1>(
        [&](size_t i) { return Value::load_at_offset(loaded[row], margin - Radius + int(i)); });
  });
#pragma unroll
  for (int row = 0; row < output_rows; ++row) {
    const auto wide = bit_cast<Pack<ComparisonType<T>, lanes>>(medians[row]);
    Pack<T, lanes> pixels;
    for (int i = 0; i < lanes; ++i) pixels[i] = T(wide[i]);
    if (top + row < image.size.height) pixels.store_aligned_values(&result(x, top + row));
  }
}

}  // namespace

AnyImage WindowOpsImpl::apply_median_filter(const AnyImage& image, const BitMask& valid, int radius) {
  return std::visit(
      [&]<class T>(const Image<T>& typed) -> AnyImage {
        const Size size = typed.get_size();
        Image<T> result(typed.get_backend(), size);
        const auto filter_by_network = [&]<int Radius>(std::integral_constant<int, Radius>) {
          const size_t threads_per_row = size.get_pitch() / Lanes<ComparisonType<T>>::count;
          launch_kernel(run_median_network_kernel<Radius, T>,
                        LaunchConfig::make_for_items(
                            threads_per_row * divide_rounding_up(size.height, rows_per_thread<Radius>), 128),
                        typed.get_view(), result.get_view());
        };
        if (valid || !network::dispatch_radius(radius, filter_by_network))
          compute_sliced_median(typed, valid, radius, result.get_view());
        return result;
      },
      image);
}

}  // namespace limen::cuda
