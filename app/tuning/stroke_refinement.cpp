#include "app/tuning/stroke_refinement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "app/tuning/training_samples.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

using PixelIndices = std::vector<uint32_t>;

/// Sufficient to estimate a median.
constexpr size_t sample_size = 4000;

/// Returns the pixels within `radius` of the stroke's polyline. Rasterizes only its bounding box, because the image may
/// be large.
PixelIndices find_pixels_near_stroke(Stroke stroke, float radius, Size image_size) {
  const auto compute_covered_range = [&](float Vertices::Point::* axis, int length) {
    const auto [first, last] = std::ranges::minmax(stroke.points, {}, axis);
    return std::pair{int(std::clamp<double>(first.*axis - radius, 0, length)),
                     int(std::clamp<double>(last.*axis + radius + 1, 0, length))};
  };
  if (stroke.points.empty()) return {};
  const auto [left, right] = compute_covered_range(&Vertices::Point::x, image_size.width);
  const auto [top, bottom] = compute_covered_range(&Vertices::Point::y, image_size.height);
  const Size box{right - left, bottom - top};
  if (box.get_area() == 0) return {};
  for (Vertices::Point& point : stroke.points) point = {point.x - float(left), point.y - float(top)};
  stroke.radius = radius;
  PixelIndices pixel_indices;
  sample_pixel_indices(rasterize_examples({box}, stroke.plane, {&stroke, 1}, nullptr).positive, box.get_area(),
                       pixel_indices);
  for (uint32_t& pixel_index : pixel_indices) {
    pixel_index =
        uint32_t((pixel_index / box.get_pitch() + top) * image_size.get_pitch() + pixel_index % box.get_pitch() + left);
  }
  return pixel_indices;
}

std::vector<float> gather_gray_values(const GrayImage& gray, const PixelIndices& pixel_indices) {
  if (pixel_indices.empty()) return {};
  return gray.get_backend()
      .get_pixel_ops()
      .gather_pixels(gray.get_image(), Array<uint32_t>(gray.get_backend(), pixel_indices))
      .copy_to_vector();
}

std::vector<float> make_sorted_sample(std::span<const float> values) {
  std::vector<float> sample;
  for (size_t i = 0; i < values.size(); i += values.size() / sample_size + 1) {
    if (std::isfinite(values[i])) sample.push_back(values[i]);
  }
  std::ranges::sort(sample);
  return sample;
}

float get_sorted_median(std::span<const float> sorted) { return sorted.empty() ? NAN : sorted[sorted.size() / 2]; }

/// Returns the number of values below Otsu's level; 0 if all are equal.
size_t count_below_otsu_level(std::span<const float> sorted) {
  const double total = std::accumulate(sorted.begin(), sorted.end(), 0.0);
  double sum = 0;
  double best = 0;
  size_t count = 0;
  for (size_t i = 1; i < sorted.size(); ++i) {
    sum += sorted[i - 1];
    const auto below = double(i);
    const auto above = double(sorted.size() - i);
    const double between_class_variance = below * above * std::pow(sum / below - (total - sum) / above, 2);
    if (sorted[i] == sorted[i - 1] || between_class_variance <= best) continue;
    best = between_class_variance;
    count = i;
  }
  return count;
}

/// The median values of a thin feature under a stroke and of its background.
struct FeatureLevels {
  float foreground;
  float background;

  float get_contrast() const { return std::abs(foreground - background); }
  bool is_foreground(float value) const { return std::abs(value - foreground) < std::abs(value - background); }
};

/// Empty unless `sorted` has two classes, one of which matches `surround_median`.
std::optional<FeatureLevels> find_feature_levels(std::span<const float> sorted, float surround_median) {
  const size_t dark_count = count_below_otsu_level(sorted);
  if (dark_count == 0) return {};
  FeatureLevels levels{get_sorted_median(sorted.first(dark_count)), get_sorted_median(sorted.subspan(dark_count))};
  if (levels.is_foreground(surround_median)) std::swap(levels.foreground, levels.background);
  // If the two classes are only noise, `surround_median` lies halfway between them.
  return std::abs(surround_median - levels.background) < levels.get_contrast() / 3 ? std::optional(levels)
                                                                                   : std::nullopt;
}

/// Whether `mask`, in host memory, separates the feature from its background.
bool is_feature_selected(const BitMask& mask, const FeatureLevels& levels, const PixelIndices& pixel_indices,
                         std::span<const float> values) {
  if (!mask) return false;
  ConfusionCounts confusion;
  for (size_t i = 0; i < pixel_indices.size(); ++i) {
    const bool is_selected =
        (mask.get_view().data[pixel_indices[i] / word_bits] >> (pixel_indices[i] % word_bits) & 1) != 0;
    if (levels.is_foreground(values[i])) {
      ++(is_selected ? confusion.true_positives : confusion.false_negatives);
    } else if (is_selected) {
      ++confusion.false_positives;
    }
  }
  return confusion.compute_precision() > 0.5 && confusion.compute_recall() > 0.25;
}

}  // namespace

TrainingExamples make_refined_examples(const StepResult& result, int plane, std::span<const Stroke> strokes,
                                       const GroundTruth* ground_truth) {
  const GrayImage& gray = result.unfiltered;
  TrainingExamples examples = rasterize_examples(result.get_warp(), plane, strokes, ground_truth);
  if (!examples.are_sparse) return examples;
  const auto compute_median_at = [&](const PixelIndices& pixel_indices) {
    return get_sorted_median(make_sorted_sample(gather_gray_values(gray, pixel_indices)));
  };
  PixelIndices negative_indices;
  sample_pixel_indices(examples.negative, sample_size, negative_indices);
  const float negative_median = compute_median_at(negative_indices);
  const BitMask selected = result.mask ? result.mask.get_bits().transfer_to_backend(get_cpu_backend()) : BitMask();

  BitMask refined_mask = BitMask::make_zeros(get_cpu_backend(), gray.get_size());
  for (const Stroke& stroke : strokes) {
    if (!stroke.is_positive || stroke.plane != plane) continue;
    const PixelIndices pixel_indices = find_pixels_near_stroke(stroke, stroke.radius, gray.get_size());
    const std::vector<float> values = gather_gray_values(gray, pixel_indices);
    const float surround_median =
        compute_median_at(find_pixels_near_stroke(stroke, 2 * stroke.radius + 6, gray.get_size()));
    const std::optional<FeatureLevels> levels = find_feature_levels(make_sorted_sample(values), surround_median);
    // The user may intend the background class, as when a stroke on a solid crosses a pore.
    const bool covers_background =
        levels && ((!levels->is_foreground(negative_median) &&
                    std::abs(negative_median - levels->background) < levels->get_contrast()) ||
                   is_feature_selected(selected, *levels, pixel_indices, values));
    for (size_t i = 0; i < pixel_indices.size(); ++i) {
      if (covers_background && !levels->is_foreground(values[i])) continue;
      refined_mask.get_view().data[pixel_indices[i] / word_bits] |= uint64_t{1} << (pixel_indices[i] % word_bits);
    }
  }
  examples.positive = examples.positive & refined_mask;
  return examples;
}

}  // namespace limen
