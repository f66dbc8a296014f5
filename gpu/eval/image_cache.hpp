#pragma once

#include <deque>

#include "gpu/eval/evaluator.hpp"
#include "gpu/eval/plane_cache.hpp"

namespace limen {

/// What the evaluations of all planes of one image share.
class Evaluator::ImageCache {
 public:
  ImageCache(std::shared_ptr<const ImageSource> image, size_t plane_cache_bytes)
      : planes(std::move(image), plane_cache_bytes) {}

  /// Keeps a stack's histogram in the ResultCache between the evaluations of its planes.
  void retain_histogram(std::shared_ptr<const void> histogram) {
    const std::scoped_lock lock(mutex_);
    std::erase(histograms_, histogram);
    histograms_.push_back(std::move(histogram));
    // Each layer may use one for its threshold and one for its contrast.
    if (histograms_.size() > 2 * max_layer_count) histograms_.pop_front();
  }

  DecodedPlaneCache planes;

 private:
  std::mutex mutex_;
  /// The most recently used last.
  std::deque<std::shared_ptr<const void>> histograms_;
};

}  // namespace limen
