#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

namespace limen {

/// For one pixel of each cell: the absolute difference from the mean of the valid pixels in its window, or -1 if the
/// pixel is invalid.
template <class T>
struct SampleResidual {
  ImageView<const T> image;
  ConstBitMaskView valid;
  int radius;
  int cell_size;
  ImageView<float> residuals;

  LIMEN_HOST_DEVICE void operator()(int column, int row) const {
    // Stagger the positions, so that stripes and JPEG blocks are sampled at every phase.
    const int x = min_value(column * cell_size + row % cell_size, image.size.width - 1);
    const int y = min_value(row * cell_size + column % cell_size, image.size.height - 1);
    const auto centre_value = float(image(x, y));
    float sum = 0;
    int count = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      const int other_y = mirror_index(y + dy, image.size.height);
      for (int dx = -radius; dx <= radius; ++dx) {
        const int other_x = mirror_index(x + dx, image.size.width);
        if (!valid.is_valid_pixel(other_x, other_y)) continue;
        sum += float(image(other_x, other_y)) - centre_value;
        ++count;
      }
    }
    residuals(column, row) = valid.is_valid_pixel(x, y) ? std::abs(sum) / float(count) : -1;
  }
};

}  // namespace limen
