#pragma once

#include "gpu/core/scalar.hpp"
#include "gpu/core/views.hpp"

// Functors of a pixel's 3 x 3 neighbourhood. `neighbours(dx, dy)` returns a neighbour's value.
namespace limen {

/// Sobel's derivatives, times 8.
struct SobelGradient {
  float gx;
  float gy;

  static constexpr SobelGradient compute_gradient(const auto& neighbours) {
    const float diagonal_difference = neighbours(1, 1) - neighbours(-1, -1);
    const float antidiagonal_difference = neighbours(1, -1) - neighbours(-1, 1);
    return {diagonal_difference + antidiagonal_difference + 2 * (neighbours(1, 0) - neighbours(-1, 0)),
            diagonal_difference - antidiagonal_difference + 2 * (neighbours(0, 1) - neighbours(0, -1))};
  }
};

struct SobelMagnitude {
  LIMEN_HOST_DEVICE float operator()(const auto& neighbours) const {
    const SobelGradient gradient = SobelGradient::compute_gradient(neighbours);
    return std::sqrt(gradient.gx * gradient.gx + gradient.gy * gradient.gy) / 8;
  }
};

struct Laplacian {
  float factor;

  /// Subtracts before it adds, so that a high background costs no precision.
  constexpr float operator()(const auto& neighbours) const {
    const float centre = neighbours(0, 0);
    return factor * (((neighbours(-1, 0) - centre) + (neighbours(1, 0) - centre)) +
                     ((neighbours(0, -1) - centre) + (neighbours(0, 1) - centre)));
  }
};

/// Returns 1 where the gradient magnitude is a local maximum along the gradient direction, quantised to four
/// directions.
struct IsGradientMaximum {
  LIMEN_HOST_DEVICE uint8_t operator()(const auto& neighbours, const auto& magnitude) const {
    constexpr float tan_22_5 = 0.41421356F;
    const SobelGradient gradient = SobelGradient::compute_gradient(neighbours);
    const bool is_horizontal = std::abs(gradient.gy) < tan_22_5 * std::abs(gradient.gx);
    const bool is_vertical = std::abs(gradient.gx) < tan_22_5 * std::abs(gradient.gy);
    const bool is_main_diagonal = (gradient.gx > 0) == (gradient.gy > 0);
    const auto is_maximum_along = [&](int dx, int dy) {
      return (magnitude(0, 0) > magnitude(dx, dy)) & (magnitude(0, 0) >= magnitude(-dx, -dy));
    };
    const bool is_diagonal_maximum =
        (is_main_diagonal & is_maximum_along(1, 1)) | ((!is_main_diagonal) & is_maximum_along(-1, 1));
    return (is_horizontal & is_maximum_along(1, 0)) | (is_vertical & is_maximum_along(0, 1)) |
           ((!is_horizontal) & (!is_vertical) & is_diagonal_maximum);
  }
};

/// Neighbour access for an interior pixel whose neighbours are all valid.
template <class T>
struct InteriorNeighbours {
  const T* centre;
  int pitch;

  constexpr float operator()(int dx, int dy) const { return float(centre[dy * pitch + dx]); }
};

/// Neighbour access for any pixel. Mirrors the border, and substitutes the centre value for an invalid neighbour so
/// that it adds no edge.
template <class T>
struct MirroredNeighbours {
  ImageView<const T> image;
  ConstBitMaskView valid;
  int x;
  int y;

  constexpr float operator()(int dx, int dy) const {
    const int column = mirror_index(x + dx, image.size.width);
    const int row = mirror_index(y + dy, image.size.height);
    return float(valid.is_valid_pixel(column, row) ? image(column, row) : image(x, y));
  }
};

}  // namespace limen
