#pragma once

#include <array>
#include <filesystem>

#include "gpu/core/multi_channel_image.hpp"

namespace limen::bench {

struct Tiles {
  std::filesystem::path nuclei = LIMEN_SAMPLES "/cell.png";
  std::filesystem::path page = LIMEN_SAMPLES "/text.png";
  std::filesystem::path photo = LIMEN_SAMPLES "/coffee.png";
};

/// Images of one size, already in the back end's memory.
struct Scenes {
  static constexpr std::array mask_names{"nuclei", "spiral", "checkerboard", "noise", "giant"};

  /// 16 bits.
  AnyImage nuclei;
  /// 8 bits.
  AnyImage page;
  /// Red, green and blue, of 8 bits.
  MultiChannelImage photo;

  Scenes(const Tiles& tiles, Size size, Backend& backend);

  /// `nuclei` converted to non-integer floats.
  AnyImage make_float_image() const;
  /// `nuclei` thresholded at Otsu's level, or a worst-case pattern for labelling. `name` is one of `mask_names`.
  BitMask make_mask(std::string_view name) const;
  /// Squares of 7 x 7 pixels on a sheared grid: many small objects.
  BitMask make_block_mask() const;
  /// 16 bits: noise with one Gaussian spot, about 6 pixels wide, in each square of 48 x 48 pixels.
  AnyImage make_spot_image() const;
};

}  // namespace limen::bench
