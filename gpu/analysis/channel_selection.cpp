#include "gpu/analysis/channel_selection.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "gpu/core/error.hpp"
#include "gpu/ops/operand_checks.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

BitMask get_channel_validity(const MultiChannelImage& source_image, int channel) {
  return source_image.channel_valid.empty() ? BitMask() : source_image.channel_valid[channel];
}

}  // namespace

GrayImage mask_non_finite_pixels(const AnyImage& image, BitMask valid) {
  if (image.is_float())
    valid = restrict_mask(valid, image.get_backend().get_pixel_ops().select_pixels_in_range(
                                     image, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max()));
  return {image, valid && count_set_pixels(valid) < image.get_size().get_area() ? valid : BitMask()};
}

GrayImage mix_rgb_channels(const std::array<AnyImage, 3>& rgb, const BitMask& valid, ChannelWeights weights) {
  return mask_non_finite_pixels(rgb[0].get_backend().get_pixel_ops().mix_channels(rgb, weights), valid);
}

BitMask get_rgb_validity(const MultiChannelImage& source_image, ChannelWeights weights) {
  BitMask valid = source_image.valid;
  for (int channel = 0; const int weight : {weights.red, weights.green, weights.blue}) {
    if (weight != 0) valid = restrict_mask(valid, get_channel_validity(source_image, channel));
    ++channel;
  }
  return valid;
}

GrayImage extract_gray_image(const MultiChannelImage& source_image, std::optional<int> channel) {
  check_is_plane(source_image.get_size());
  if (!channel && source_image.is_rgb)
    return mix_rgb_channels(get_rgb_channels(source_image, {}), get_rgb_validity(source_image), {});
  const int index = channel.value_or(0);
  if (index < 0 || size_t(index) >= source_image.channels.size()) {
    throw StepError(std::format("there is no channel {}: the image has {}", index + 1, source_image.channels.size()));
  }
  return mask_non_finite_pixels(source_image.channels[index],
                                restrict_mask(source_image.valid, get_channel_validity(source_image, index)));
}

std::array<AnyImage, 3> get_rgb_channels(const MultiChannelImage& source_image, std::string_view step) {
  if (!source_image.is_rgb) {
    throw StepError(std::format("'{}' needs an RGB image; for this one use 'channel' and a gray threshold", step));
  }
  return {source_image.channels[0], source_image.channels[1], source_image.channels[2]};
}

float estimate_white(const MultiChannelImage& source_image) {
  if (std::holds_alternative<Image<uint8_t>>(source_image.channels[0])) return 255;
  float max_sample = 0;
  for (int channel = 0; channel < 3; ++channel)
    max_sample = std::max(max_sample, extract_gray_image(source_image, channel).get_value_range().high);
  if (source_image.channels[0].is_float() && max_sample <= 2) return 1;
  return std::max(std::exp2(std::ceil(std::log2(max_sample + 1))) - 1, 255.F);
}

}  // namespace limen
