#pragma once

#include <span>
#include <vector>

#include "app/tuning/examples.hpp"
#include "gpu/core/image.hpp"

namespace limen {

/// A uniform sample of the example pixels, small enough to evaluate thousands of thresholds.
class TrainingSamples {
 public:
  /// `examples` must be on the backend of the images to read. Throws Error unless there are both positive and negative
  /// examples.
  explicit TrainingSamples(const TrainingExamples& examples);

  size_t get_sample_count() const { return pixel_indices_.get_size(); }
  /// Samples with an index below this count are positive; the rest are negative.
  size_t get_positive_count() const { return positive_count_; }

  /// Returns the value of `image` at each sample.
  std::vector<float> read_values(const AnyImage& image) const;

  /// Estimates the F-measure from the numbers of selected positive and negative samples.
  double compute_f_measure(size_t selected_positives, size_t selected_negatives) const;

  /// Estimates the F-measure of selecting the samples for which `is_selected(index)` is true.
  double score_selection(auto&& is_selected) const {
    size_t true_positives = 0;
    size_t false_positives = 0;
    for (size_t i = 0; i < positive_count_; ++i) true_positives += is_selected(i);
    for (size_t i = positive_count_; i < get_sample_count(); ++i) false_positives += is_selected(i);
    return compute_f_measure(true_positives, false_positives);
  }

  /// Every level in [`low`, `high`) gives `f_measure`.
  struct ThresholdInterval {
    double f_measure = 0;
    float low = 0;
    float high = 0;
  };

  /// Finds the levels that maximize the F-measure of selecting `values` above the level. NaN is never selected.
  ThresholdInterval find_best_interval(std::span<const float> values) const;

 private:
  Array<uint32_t> pixel_indices_;
  size_t positive_count_ = 0;
  /// The number of pixels that one sample of each class represents.
  double positive_weight_ = 1;
  double negative_weight_ = 1;
};

/// Appends the indices of at most `max_count` set pixels of `mask`, sampled uniformly, in the format of
/// `PixelOps::gather_pixels`. Returns the number of pixels that each sample represents.
double sample_pixel_indices(const BitMask& mask, size_t max_count, std::vector<uint32_t>& pixel_indices);

}  // namespace limen
