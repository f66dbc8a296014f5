#include "app/tuning/examples.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "app/io/image_file.hpp"
#include "gpu/analysis/channel_selection.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Sets the pixels within `radius` of the segment in `set_mask`, and clears them in `clear_mask`.
void rasterize_segment(Vertices::Point start, Vertices::Point end, float radius, BitMaskView set_mask,
                       BitMaskView clear_mask) {
  const auto compute_covered_range = [&](float a, float b, int size) {
    return std::pair{int(std::clamp<double>(std::min(a, b) - radius, 0, size)),
                     int(std::clamp<double>(std::max(a, b) + radius + 1, 0, size))};
  };
  const auto [left, right] = compute_covered_range(start.x, end.x, set_mask.size.width);
  const auto [top, bottom] = compute_covered_range(start.y, end.y, set_mask.size.height);
  const double segment_dx = end.x - start.x;
  const double segment_dy = end.y - start.y;
  const double squared_length = std::max(segment_dx * segment_dx + segment_dy * segment_dy, 1e-12);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const double dx = x + 0.5 - start.x;
      const double dy = y + 0.5 - start.y;
      const double projection = std::clamp((dx * segment_dx + dy * segment_dy) / squared_length, 0.0, 1.0);
      const double distance_x = dx - projection * segment_dx;
      const double distance_y = dy - projection * segment_dy;
      if (distance_x * distance_x + distance_y * distance_y > double(radius) * radius) continue;
      const uint64_t bit = uint64_t{1} << (x % word_bits);
      set_mask.get_row(y)[x / word_bits] |= bit;
      clear_mask.get_row(y)[x / word_bits] &= ~bit;
    }
  }
}

}  // namespace

GroundTruth read_ground_truth(const std::filesystem::path& path, int plane, Size size,
                              std::optional<bool> is_inverted) {
  const ImageFile file(path);
  const int plane_count = file.get_info().get_plane_count();
  if (plane_count > 1 && plane >= plane_count)
    throw FileError(path, std::format("this mask has no plane {}", plane + 1));
  const GrayImage gray = extract_gray_image(file.decode_plane(plane_count > 1 ? plane : 0), {});
  if (gray.get_size() != size) {
    throw FileError(path, std::format("this mask is {} × {}, but the image is {} × {}", gray.get_size().width,
                                      gray.get_size().height, size.width, size.height));
  }
  const BitMask nonzero = restrict_mask(gray.get_image() > 0, gray.get_valid_mask());
  if (!is_inverted)
    is_inverted = gray.get_histogram().get_bin_count() == 2 && count_set_pixels(nonzero) > size.get_area() / 2;
  return {path, plane, *is_inverted, *is_inverted ? ~nonzero : nonzero};
}

TrainingExamples TrainingExamples::restrict_to_valid(Backend& backend, const BitMask& valid) const {
  return {restrict_mask(positive.transfer_to_backend(backend), valid),
          restrict_mask(negative.transfer_to_backend(backend), valid), are_sparse};
}

TrainingExamples rasterize_examples(const Warp& warp, int plane, std::span<const Stroke> strokes,
                                    const GroundTruth* ground_truth) {
  const Size size = warp.size;
  TrainingExamples examples{BitMask::make_zeros(get_cpu_backend(), size), BitMask::make_zeros(get_cpu_backend(), size)};
  examples.are_sparse =
      !ground_truth || ground_truth->plane != plane || ground_truth->mask.get_size() != warp.source_size;
  if (!examples.are_sparse) {
    PixelOps& pixels = get_cpu_backend().get_pixel_ops();
    examples.positive = pixels.warp_mask(ground_truth->mask, warp);
    examples.negative = pixels.warp_mask({}, warp) - examples.positive;
  }
  for (const Stroke& stroke : strokes) {
    if (stroke.plane != plane) continue;
    BitMask& set_mask = stroke.is_positive ? examples.positive : examples.negative;
    BitMask& clear_mask = stroke.is_positive ? examples.negative : examples.positive;
    for (size_t i = 0; i < stroke.points.size(); ++i) {
      rasterize_segment(stroke.points[i == 0 ? 0 : i - 1], stroke.points[i], stroke.radius, set_mask.get_view(),
                        clear_mask.get_view());
    }
  }
  return examples;
}

ErrorMasks compare_with_examples(const BitMask& mask, const TrainingExamples& examples) {
  ErrorMasks error_masks{{}, mask & examples.negative, examples.positive - mask};
  error_masks.confusion = {double(count_set_pixels(mask & examples.positive)),
                           double(count_set_pixels(error_masks.false_positives)),
                           double(count_set_pixels(error_masks.false_negatives))};
  return error_masks;
}

}  // namespace limen
