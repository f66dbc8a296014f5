#pragma once

#include <functional>

#include "gpu/core/lazy.hpp"
#include "gpu/core/value_range.hpp"
#include "gpu/kernels/window/window_sums.hpp"
#include "gpu/ops/histogram.hpp"

namespace limen {

/// A single-channel image with its validity mask and lazily cached statistics.
class GrayImage {
 public:
  GrayImage() = default;
  GrayImage(const AnyImage& image, BitMask valid);

  AnyImage get_image() const;
  /// A null mask if all pixels are valid.
  const BitMask& get_valid_mask() const { return valid_; }
  Size get_size() const { return size_; }
  Backend& get_backend() const { return *backend_; }

  /// The size of the pixel buffer; 0 after evict_pixels().
  size_t get_byte_count() const;
  /// Releases the pixel buffer shared by all copies. Each later get_image() call recomputes it with `recompute`.
  void evict_pixels(std::function<AnyImage()> recompute) const;

  const Histogram& get_histogram() const;
  const ValueRange& get_value_range() const;
  /// The histogram's minimum and maximum. For integer images, the histogram is not computed.
  std::pair<double, double> get_histogram_range() const;
  uint64_t get_valid_pixel_count() const;
  /// The standard deviation of the noise, estimated from the flattest quarter of the pixels.
  float get_noise_deviation() const;
  /// Returns the `CachedStatistic` constructed from this image on first use.
  template <class CachedStatistic>
  const CachedStatistic& get_cached_statistic() const {
    return get_cached_value<CachedStatistic>([&] { return CachedStatistic(*this); });
  }
  /// Returns the result of `compute`, which runs only on the first call for the type `Value`.
  template <class Value>
  const Value& get_cached_value(auto&& compute) const {
    return cached_values_.get_value<Value>(compute);
  }

 private:
  struct PixelStorage {
    std::mutex mutex;
    AnyImage image;
    std::function<AnyImage()> recompute;
  };

  std::shared_ptr<PixelStorage> pixels_ = std::make_shared<PixelStorage>();
  Size size_;
  Backend* backend_ = nullptr;
  BitMask valid_;
  Lazy<Histogram> histogram_;
  Lazy<ValueRange> range_;
  Lazy<uint64_t> valid_pixel_count_;
  Lazy<float> noise_;
  LazyByType cached_values_;
};

/// Estimates the noise from residuals in windows of `radius`. A small radius underestimates correlated noise, but is
/// robust to objects that fill the image.
float estimate_noise_deviation(const GrayImage& gray, int radius);
/// The noise floor of integer images: rounding removes faint noise from most pixels and amplifies it to a full step in
/// a few.
float estimate_quantization_noise(const Histogram& values);
/// The window of `radius` over the valid pixels of `gray`.
Window make_image_window(const GrayImage& gray, int radius);

}  // namespace limen
