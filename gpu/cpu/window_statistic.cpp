#include "gpu/cpu/primitives.hpp"
#include "gpu/cpu/sliding_window.hpp"

namespace limen::cpu {

Image<float> WindowOpsImpl::compute_window_statistic(const AnyImage& image, const Window& window, Statistic statistic) {
  Image<float> result(image.get_backend(), image.get_size());
  const auto select_statistic = [statistic](WindowStats stats) { return stats.get_statistic(statistic); };
  std::visit(
      [&](const auto& typed) {
        slide_window<true>(typed.get_view(), window, [&](auto& sliding, int top, int bottom) {
          for (int y = top; y < bottom; ++y) sliding.process_next_row(result.get_view().get_row(y), select_statistic);
        });
      },
      image);
  return result;
}

}  // namespace limen::cpu
