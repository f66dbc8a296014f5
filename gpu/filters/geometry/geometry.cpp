#include "gpu/filters/geometry/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/core/error.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen {
namespace {

/// Sets the origin so that the centres of the two images correspond.
Warp align_centres(Warp warp) {
  const Point centre = warp.to_source.map_vector({warp.size.width / 2.0, warp.size.height / 2.0});
  warp.to_source.origin = {warp.source_size.width / 2.0 - centre.x, warp.source_size.height / 2.0 - centre.y};
  return warp;
}

MultiChannelImage warp_channels(const MultiChannelImage& source, const Warp& warp) {
  PixelOps& pixels = source.channels.front().get_backend().get_pixel_ops();
  MultiChannelImage result = source;
  if (source.valid || !warp.is_permutation) result.valid = pixels.warp_mask(source.valid, warp);
  for (BitMask& valid : result.channel_valid) {
    if (valid) valid = pixels.warp_mask(valid, warp);
  }
  for (size_t channel = 0; channel < source.channels.size(); ++channel) {
    const BitMask valid = warp.interpolates ? extract_gray_image(source, int(channel)).get_valid_mask() : BitMask();
    result.channels[channel] = pixels.warp_image(source.channels[channel], valid, warp);
  }
  return result;
}

}  // namespace

void apply_warp(StepResult& step_result, const Warp& warp) {
  if (warp == Warp{warp.source_size}) return;
  step_result.warp = step_result.get_warp().append_warp(warp);
  step_result.source = warp_channels(step_result.source, warp);
  if (warp.swaps_axes) {
    for (PixelSize* size : {&step_result.pixel_size, &step_result.native_pixel_size})
      std::swap(size->width, size->height);
  }
  step_result.set_source_channel(extract_gray_image(step_result.source, step_result.requested_channel));
}

Warp Rotate::get_warp(Size image_size, double pixel_aspect) const {
  const double radians = angle * std::numbers::pi / 180;
  const double cosine = std::cos(radians);
  const double sine = std::sin(radians);
  Warp warp{image_size};
  if (std::fmod(angle, 90.F) == 0) {
    warp.to_source = {{std::round(cosine), -std::round(sine)}, {std::round(sine), std::round(cosine)}};
    warp.swaps_axes = std::round(sine) != 0;
    if (warp.swaps_axes) std::swap(warp.size.width, warp.size.height);
    return align_centres(warp);
  }
  warp.to_source = {{cosine, -sine / pixel_aspect}, {sine * pixel_aspect, cosine}};
  warp.is_permutation = false;
  warp.interpolates = interpolation == Interpolation::linear;
  // With the parity of the source's side, so that a small angle does not shift the image by half a pixel.
  const auto round_up_side = [](double extent, int side) { return side + 2 * std::ceil((extent - side) / 2); };
  const bool is_sideways = std::abs(sine) > std::abs(cosine);
  const double width =
      round_up_side(std::abs(cosine) * image_size.width + std::abs(sine) * image_size.height * pixel_aspect,
                    is_sideways ? image_size.height : image_size.width);
  const double height =
      round_up_side(std::abs(sine) * image_size.width / pixel_aspect + std::abs(cosine) * image_size.height,
                    is_sideways ? image_size.width : image_size.height);
  if (std::max(width, height) > max_side || (width + word_bits) * height > double(max_pixels)) {
    throw StepError(std::format("rotate: the result would have {:.0f} x {:.0f} pixels, which is too large; crop first",
                                width, height));
  }
  warp.size = {int(width), int(height)};
  return align_centres(warp);
}

Warp Flip::get_warp(Size image_size, double /*pixel_aspect*/) const {
  const double x_sign = direction == FlipDirection::horizontal ? -1 : 1;
  return align_centres({.source_size = image_size, .to_source = {{x_sign, 0}, {0, -x_sign}}});
}

Warp Crop::get_warp(Size image_size, double /*pixel_aspect*/) const {
  if (!image_size.contains_point(x, y)) {
    throw StepError(std::format("crop: x={} y={} lies outside the image of {} x {} pixels", x, y, image_size.width,
                                image_size.height));
  }
  const Size size{std::min(width.value_or(max_side), image_size.width - x),
                  std::min(height.value_or(max_side), image_size.height - y)};
  return {image_size, size, {.origin = {double(x), double(y)}}};
}

void Crop::apply_step(StepResult& step_result) const {
  GeometryFilter::apply_step(step_result);
  Crop resolved = *this;
  resolved.width = step_result.gray.get_size().width;
  resolved.height = step_result.gray.get_size().height;
  record_resolved_values(step_result, resolved);
}

}  // namespace limen
