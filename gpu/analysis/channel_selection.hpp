#pragma once

#include <array>
#include <optional>

#include "gpu/analysis/gray_image.hpp"
#include "gpu/core/multi_channel_image.hpp"
#include "gpu/kernels/pixel/pointwise.hpp"

namespace limen {

/// The 0-based `channel`, with NaN and infinite pixels marked invalid. If `channel` is unset, converts an RGB image to
/// gray and takes the first channel of any other image.
GrayImage extract_gray_image(const MultiChannelImage& source_image, std::optional<int> channel);

/// The red, green and blue channels. Throws a StepError that names `step` if `source_image` is not RGB.
std::array<AnyImage, 3> get_rgb_channels(const MultiChannelImage& source_image, std::string_view step);

/// The pixels that are valid in every RGB channel with a nonzero weight.
BitMask get_rgb_validity(const MultiChannelImage& source_image, ChannelWeights weights = {});

/// The weighted sum of three channels, without its NaN and infinite pixels.
GrayImage mix_rgb_channels(const std::array<AnyImage, 3>& rgb, const BitMask& valid, ChannelWeights weights);

/// `image` with its NaN and infinite pixels removed from `valid`.
GrayImage mask_non_finite_pixels(const AnyImage& image, BitMask valid);

/// The white value of an RGB image, derived from its pixel type and, since 12-bit data is stored in 16 bits, its
/// maximum.
float estimate_white(const MultiChannelImage& source_image);

}  // namespace limen
