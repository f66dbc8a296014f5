#include "gpu/analysis/gray_image.hpp"

#include <algorithm>

#include "gpu/ops/operators.hpp"

namespace limen {

GrayImage::GrayImage(const AnyImage& image, BitMask valid)
    : size_(image.get_size()), backend_(&image.get_backend()), valid_(std::move(valid)) {
  pixels_->image = image;
}

AnyImage GrayImage::get_image() const {
  const std::scoped_lock lock(pixels_->mutex);
  return pixels_->recompute ? pixels_->recompute() : pixels_->image;
}

size_t GrayImage::get_byte_count() const {
  const std::scoped_lock lock(pixels_->mutex);
  return std::visit(
      []<class T>(const Image<T>& cached) { return cached.get_size().get_padded_pixel_count() * sizeof(T); },
      pixels_->image);
}

void GrayImage::evict_pixels(std::function<AnyImage()> recompute) const {
  const std::scoped_lock lock(pixels_->mutex);
  std::visit([](auto& typed) { typed = {}; }, pixels_->image);
  pixels_->recompute = std::move(recompute);
}

const Histogram& GrayImage::get_histogram() const {
  return histogram_.get_value([&] { return make_histogram(get_image(), valid_); });
}

const ValueRange& GrayImage::get_value_range() const {
  return range_.get_value([&] { return get_backend().get_pixel_ops().compute_value_range(get_image(), valid_); });
}

std::pair<double, double> GrayImage::get_histogram_range() const {
  // The pixel type is still known after eviction, and get_image() would recompute the pixels.
  std::unique_lock lock(pixels_->mutex);
  const bool is_float = pixels_->image.is_float();
  lock.unlock();
  if (is_float) return {get_histogram().get_min_value(), get_histogram().get_max_value()};
  return {get_value_range().low, get_value_range().high};
}

uint64_t GrayImage::get_valid_pixel_count() const {
  return valid_pixel_count_.get_value([&] { return valid_ ? count_set_pixels(valid_) : get_size().get_area(); });
}

float GrayImage::get_noise_deviation() const {
  return noise_.get_value([&] { return estimate_noise_deviation(*this, 4); });
}

float estimate_noise_deviation(const GrayImage& gray, int radius) {
  // This sample count estimates the quartile to within about 2%.
  constexpr double sample_count = 8192;
  const double pixel_count = std::max(double(gray.get_valid_pixel_count()), double(gray.get_size().get_area()) / 128);
  const int cell_size = std::max(1, int(std::sqrt(pixel_count / sample_count)));
  const Image<float> residuals =
      gray.get_backend().get_pixel_ops().sample_residuals(gray.get_image(), gray.get_valid_mask(), radius, cell_size);
  std::vector<float> values = residuals.copy_to_vector();
  std::erase_if(values, [](float value) { return !(value >= 0); });
  if (values.empty()) return 0;
  const auto quartile = values.begin() + std::ssize(values) / 4;
  std::ranges::nth_element(values, quartile);
  constexpr float quartile_in_sigmas = 0.3186F;
  return *quartile / quartile_in_sigmas;
}

float estimate_quantization_noise(const Histogram& values) {
  return values.is_integer && values.step == 1 && values.get_bin_count() > 2 ? 0.3F : 0;
}

Window make_image_window(const GrayImage& gray, int radius) {
  Window window{radius, gray.get_valid_mask().get_view(), {}};
  if (gray.get_image().is_float()) {
    // The histogram's range excludes outliers, which would use up the quantizer's precision.
    const Histogram& histogram = gray.get_histogram();
    const double margin = histogram.is_integer ? 0 : histogram.step;
    window.quantizer =
        Quantizer::make_for_range(histogram.get_min_value() - margin, histogram.get_max_value() + margin);
  }
  return window;
}

}  // namespace limen
