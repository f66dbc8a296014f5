#pragma once

#include "gpu/filters/family.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen {

/// Zuiderveld (1994).
struct Clahe : GrayFilter<Clahe> {
  static constexpr StepInfo info{
      "clahe", "Local contrast (CLAHE)", "Evens out the contrast across the image",
      "Equalises each tile's 256-bin histogram, with bins cut at clip times their mean, and blends between tile "
      "centres. 8-bit images spread over 0 to 255; deeper ones over their own range, interpolated within bins.",
      "equalize histogram, enhance contrast"};

  int tile_count = 8;
  float clip_limit = 2;

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.tile_count, Param{"tiles", 1, 64, "The number of tiles along each side", Scale::logarithmic});
    field(self.clip_limit, Param{"clip", 1, 256, "Higher allows more contrast, and more noise", Scale::logarithmic});
  }

  AnyImage apply_filter(const GrayImage& gray) const {
    const auto [low, high] = gray.get_histogram_range();
    if (low >= high) return gray.get_image();
    ClaheSettings settings{tile_count, clip_limit, 0, 255};
    if (!std::holds_alternative<Image<uint8_t>>(gray.get_image())) {
      settings.low = float(low);
      settings.width = float(high - low);
    }
    return gray.get_backend().get_pixel_ops().equalise_histogram(gray.get_image(), gray.get_valid_mask(), settings);
  }
};

}  // namespace limen
