#include "gpu/cuda/primitives.hpp"
#include "gpu/cuda/sliding_window.cuh"

namespace limen::cuda {
namespace {

struct WriteStatistic {
  Statistic statistic;
  ImageView<float> result;

  __device__ void operator()(int x, int y, const WindowStats (&stats)[window_lanes]) const {
    Pack<float, window_lanes> values;
#pragma unroll
    for (int i = 0; i < window_lanes; ++i) values[i] = stats[i].get_statistic(statistic);
    values.store_aligned_values(&result(x, y));
  }
};

}  // namespace

Image<float> WindowOpsImpl::compute_window_statistic(const AnyImage& image, const Window& window, Statistic statistic) {
  Image<float> result(image.get_backend(), image.get_size());
  std::visit(
      [&](const auto& typed) { slide_window(typed.get_view(), window, WriteStatistic{statistic, result.get_view()}); },
      image);
  return result;
}

}  // namespace limen::cuda
