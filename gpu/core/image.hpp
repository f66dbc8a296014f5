#pragma once

#include <concepts>
#include <cstring>
#include <utility>
#include <variant>

#include "gpu/core/array.hpp"
#include "gpu/core/views.hpp"

namespace limen {

template <class T>
concept Pixel = std::same_as<T, uint8_t> || std::same_as<T, uint16_t> || std::same_as<T, float>;

/// One channel of pixels in a back end's memory. Copies share the buffer.
template <class T>
class Image {
 public:
  using Value = T;

  Image() = default;
  /// The pixels start uninitialised.
  Image(Backend& backend, Size size) : pixels_(backend, size.get_padded_pixel_count()), size_(size) {}

  static Image make_zeros(Backend& backend, Size size) {
    return {Array<T>::make_zeros(backend, size.get_padded_pixel_count()), size};
  }

  explicit operator bool() const { return bool(pixels_); }
  Size get_size() const { return size_; }
  Backend& get_backend() const { return pixels_.get_backend(); }
  ImageView<T> get_view() { return {pixels_.get_data(), size_}; }
  ImageView<const T> get_view() const { return {pixels_.get_data(), size_}; }
  Image transfer_to_backend(Backend& target) const { return {pixels_.transfer_to_backend(target), size_}; }
  /// Downloads the pixels in row-major order, without row padding.
  std::vector<T> copy_to_vector() const {
    std::vector<T> host = pixels_.copy_to_vector();
    for (size_t y = 1; y < size_t(size_.get_row_count()); ++y) {
      std::memmove(&host[y * size_.width], &host[y * size_.get_pitch()], size_.width * sizeof(T));
    }
    host.resize(size_.get_area() * size_.depth);
    return host;
  }
  /// Downloads one pixel to the host.
  T fetch_pixel(int x, int y) const { return pixels_.fetch_element(size_t(y) * size_.get_pitch() + x); }

 private:
  Image(Array<T> pixels, Size size) : pixels_(std::move(pixels)), size_(size) {}

  Array<T> pixels_;
  Size size_;
};

/// The pixel type of an image or of a reference to one, for use in generic lambdas.
template <class ImageType>
using PixelOf = std::remove_cvref_t<ImageType>::Value;

/// An image of any pixel type; std::visit recovers the type.
struct AnyImage : std::variant<Image<uint8_t>, Image<uint16_t>, Image<float>> {
  using variant::variant;

  explicit operator bool() const;
  Size get_size() const;
  Backend& get_backend() const;
  AnyImage transfer_to_backend(Backend& target) const;
  float fetch_pixel(int x, int y) const;
  bool is_float() const { return std::holds_alternative<Image<float>>(*this); }
  /// Identifies the pixel buffer: equal for all copies of an image, for as long as one of them exists.
  const void* get_data_address() const;
};

}  // namespace limen
