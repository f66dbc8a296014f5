#pragma once

#include "gpu/core/image.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {

/// Extends the host image `tile` to `size` by mirroring to the right and downward, like NumPy's pad(mode="symmetric").
template <class T>
Image<T> pad_symmetric(const Image<T>& tile, Size size) {
  const auto reflect_index = [](int index, int length) {
    const int phase = index % (2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
  };
  Image<T> scene(get_cpu_backend(), size);
  for (int y = 0; y < size.height; ++y) {
    const T* row = tile.get_view().get_row(reflect_index(y, tile.get_size().height));
    for (int x = 0; x < size.width; ++x) scene.get_view()(x, y) = row[reflect_index(x, tile.get_size().width)];
  }
  return scene;
}

}  // namespace limen
