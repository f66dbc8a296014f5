#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/image.hpp"

namespace limen {

/// The physical size of one pixel or voxel.
struct PixelSize {
  double width = 1;
  double height = 1;
  std::string unit = "px";
  /// The distance between the planes of a z stack, if it is known.
  std::optional<double> depth = {};

  bool has_same_plane_scale(const PixelSize& other) const {
    return width == other.width && height == other.height && unit == other.unit;
  }
  bool operator==(const PixelSize&) const = default;
};

/// One plane of a file with all its channels, after the file's orientation is applied.
struct MultiChannelImage {
  /// At least one; all of one size and pixel type. Alpha is not a channel.
  std::vector<AnyImage> channels;
  /// Whether the first three channels are red, green and blue.
  bool is_rgb = false;
  /// Clear for no-data and fully transparent pixels; null if there are none. The Evaluator finds NaN and infinity.
  BitMask valid;
  /// Per-channel validity masks, applied in addition to `valid`. Empty if no channel has its own no-data pixels.
  std::vector<BitMask> channel_valid = {};
  /// File value = pixel + value_offset. Non-zero only for integers that float cannot represent exactly.
  double value_offset = 0;

  Size get_size() const { return channels.front().get_size(); }

  MultiChannelImage transfer_to_backend(Backend& target) const {
    MultiChannelImage result{{}, is_rgb, valid.transfer_to_backend(target), {}, value_offset};
    for (const AnyImage& channel : channels) result.channels.push_back(channel.transfer_to_backend(target));
    for (const BitMask& mask : channel_valid) result.channel_valid.push_back(mask.transfer_to_backend(target));
    return result;
  }
};

}  // namespace limen
