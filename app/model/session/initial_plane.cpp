#include "app/model/session/initial_plane.hpp"

#include <algorithm>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/analysis/image_statistics.hpp"

namespace limen::gui {
namespace {

constexpr size_t max_pixel_count = 100'000'000;
constexpr size_t min_plane_count = 5;

/// Returns the variance of the downsampled image, which is insensitive to noise and hot pixels.
double measure_signal(const MultiChannelImage& image) {
  const GrayImage downsampled = downsample_mean(extract_gray_image(image, {}), 3);
  const Histogram& histogram = downsampled.get_histogram();
  const double median = histogram.compute_quantile(0.5);
  double sum_of_squares = 0;
  for (int bin = 0; bin < histogram.get_bin_count(); ++bin) {
    sum_of_squares += double(histogram.counts[bin]) * (histogram.get_bin_value(bin) - median) *
                      (histogram.get_bin_value(bin) - median);
  }
  return sum_of_squares / double(std::max<uint64_t>(histogram.get_total_count(), 1));
}

}  // namespace

int find_plane_with_signal(const ImageFile& file, const std::stop_token& stop) {
  const int depth = file.get_info().slice_count;
  const size_t plane_count = std::max(max_pixel_count / file.get_info().size.get_area(), min_plane_count);
  const auto stride = int(divide_rounding_up<size_t>(depth, plane_count));
  int best_plane = 0;
  double best_signal = 0;
  for (int plane = stride / 2; plane < depth && !stop.stop_requested(); plane += stride) {
    try {
      const double signal = measure_signal(file.decode_plane(plane));
      if (signal > best_signal) best_plane = plane, best_signal = signal;
    } catch (const FileError&) {
      continue;  // The preview reports a damaged plane when it is shown.
    }
  }
  return best_plane;
}

}  // namespace limen::gui
