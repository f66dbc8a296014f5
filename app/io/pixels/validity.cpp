#include "app/io/pixels/validity.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {

BitMask select_data_pixels(const AnyImage& plane, const Encoding& encoding) {
  PixelOps& pixels = get_cpu_backend().get_pixel_ops();
  // convert_wide_integers() has already compared the exact values and replaced no-data with NaN.
  if (encoding.sample.is_wide_integer() &&
      (encoding.colour == ColourModel::gray || encoding.colour == ColourModel::rgb)) {
    return pixels.select_pixels_in_range(plane, -FLT_MAX, FLT_MAX);
  }
  const double value = *encoding.no_data;
  if (encoding.sample.kind != SampleKind::floating_point) {
    if (std::abs(value) > FLT_MAX) return {};
    return ~pixels.select_pixels_in_range(plane, float(value), float(value));
  }
  // The tag is decimal text, often FLT_MAX rounded to a few digits.
  constexpr float rounded_max = 3.4e38F;
  if (value <= -double(rounded_max)) return plane > -rounded_max;
  if (value >= double(rounded_max)) return plane < rounded_max;
  // The tolerance of GDAL's no-data masks.
  const double tolerance = 4 * FLT_EPSILON * std::abs(value);
  return ~pixels.select_pixels_in_range(plane, float(value - tolerance), float(value + tolerance));
}

void restrict_channels(MultiChannelImage& image, std::vector<BitMask> masks) {
  const uint64_t area = image.get_size().get_area();
  for (size_t c = 0; c < masks.size(); ++c) {
    if (!image.channel_valid.empty()) masks[c] = restrict_mask(masks[c], image.channel_valid[c]);
    if (masks[c] && count_set_pixels(masks[c]) == area) masks[c] = {};
  }
  if (std::ranges::all_of(masks, [](const BitMask& mask) { return bool(mask); })) {
    BitMask any_channel = masks.front();
    for (const BitMask& mask : std::span(masks).subspan(1)) any_channel = any_channel | mask;
    const uint64_t pixel_count = count_set_pixels(any_channel);
    if (pixel_count < area) image.valid = restrict_mask(image.valid, any_channel);
    for (BitMask& mask : masks) {
      if (count_set_pixels(mask) == pixel_count) mask = {};
    }
  }
  if (std::ranges::none_of(masks, [](const BitMask& mask) { return bool(mask); })) masks.clear();
  image.channel_valid = std::move(masks);
}

}  // namespace limen
