#pragma once

#include "gpu/core/image.hpp"

namespace limen::cuda {

/// A GL texture that CUDA writes to without passing through the host. Use it on the thread whose GL context is
/// current, and destroy it before the texture is deleted or resized.
class InteropTexture {
 public:
  InteropTexture() = default;
  InteropTexture(const InteropTexture&) = delete;
  InteropTexture& operator=(const InteropTexture&) = delete;
  virtual ~InteropTexture() = default;

  /// A copy of a CUDA image into a texture's corner at texel (0, 0).
  struct Write {
    InteropTexture* texture;
    const void* pixels;
    size_t pitch_bytes;
    size_t row_bytes;
    int row_count;
  };

  /// A texel has the size of a T. `image` must outlive the write.
  template <class T>
  Write describe_write(const Image<T>& image) {
    const Size size = image.get_size();
    return {this, image.get_view().data, size.get_pitch() * sizeof(T), size.width * sizeof(T), size.height};
  }

  /// Executes writes to distinct textures of this one's driver. They share one synchronisation with GL, which takes
  /// far longer than a copy. GL commands issued afterwards see the result.
  virtual void write_textures(std::span<const Write> writes) = 0;
};

}  // namespace limen::cuda
