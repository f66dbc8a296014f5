#include "app/tuning/training_samples.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include <bit>

#include "gpu/core/error.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

double sample_pixel_indices(const BitMask& mask, size_t max_count, std::vector<uint32_t>& pixel_indices) {
  const BitMask host_mask = mask.transfer_to_backend(get_cpu_backend());
  const uint64_t pixel_count = count_set_pixels(host_mask);
  const uint64_t stride = std::max<uint64_t>(divide_rounding_up(pixel_count, max_count), 1);
  // Pick one random pixel per stride, to avoid aliasing with periodic patterns. The fixed seed makes results
  // reproducible.
  std::mt19937 random(1);
  uint64_t stride_index = 0;
  uint64_t next_rank = random() % stride;
  uint64_t first_rank = 0;
  for (size_t word = 0; word < host_mask.get_size().get_word_count(); ++word) {
    const uint64_t bits = host_mask.get_view().data[word];
    const uint64_t end_rank = first_rank + std::popcount(bits);
    for (; next_rank < end_rank; next_rank = ++stride_index * stride + random() % stride) {
      uint64_t remaining_bits = bits;
      for (uint64_t skipped = first_rank; skipped < next_rank; ++skipped) remaining_bits &= remaining_bits - 1;
      pixel_indices.push_back(uint32_t(word * word_bits + std::countr_zero(remaining_bits)));
    }
    first_rank = end_rank;
  }
  return double(stride);
}

TrainingSamples::TrainingSamples(const TrainingExamples& examples) {
  std::vector<uint32_t> pixel_indices;
  positive_weight_ = sample_pixel_indices(examples.positive, 6'000, pixel_indices);
  positive_count_ = pixel_indices.size();
  negative_weight_ = sample_pixel_indices(examples.negative, 18'000, pixel_indices);
  if (positive_count_ == 0 || positive_count_ == pixel_indices.size()) {
    throw Error("Teaching needs examples of both “this” and “not this”, on pixels that count.");
  }
  pixel_indices_ = {examples.positive.get_backend(), pixel_indices};
}

std::vector<float> TrainingSamples::read_values(const AnyImage& image) const {
  return image.get_backend().get_pixel_ops().gather_pixels(image, pixel_indices_).copy_to_vector();
}

double TrainingSamples::compute_f_measure(size_t selected_positives, size_t selected_negatives) const {
  return ConfusionCounts{double(selected_positives) * positive_weight_, double(selected_negatives) * negative_weight_,
                         double(positive_count_ - selected_positives) * positive_weight_}
      .compute_f_measure();
}

TrainingSamples::ThresholdInterval TrainingSamples::find_best_interval(std::span<const float> values) const {
  std::vector<std::pair<float, bool>> sorted;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) sorted.emplace_back(values[i], i < positive_count_);
  }
  std::ranges::sort(sorted, std::greater());
  ThresholdInterval best;
  size_t true_positives = 0;
  for (size_t i = 0; i + 1 < sorted.size(); ++i) {
    true_positives += sorted[i].second;
    if (sorted[i].first == sorted[i + 1].first) continue;
    if (const double f_measure = compute_f_measure(true_positives, i + 1 - true_positives); f_measure > best.f_measure)
      best = {f_measure, sorted[i + 1].first, sorted[i].first};
  }
  return best;
}

}  // namespace limen
