#pragma once

#include <array>
#include <span>

#include "gpu/core/multi_channel_image.hpp"

namespace limen::gui {

/// As 0xRRGGBB: amber, blue, magenta and green, in the order of preference. Each differs from gray with any colour
/// vision deficiency.
inline constexpr std::array<int, 4> contrasting_colours{0xFFA826, 0x56B4E9, 0xFF4FA3, 0x2FD18F};

/// The first of contrasting_colours whose hue is rare among `samples`, or else the rarest. Samples are 0xRRGGBB.
int choose_contrasting_colour(std::span<const int> samples);
/// The same for a grid of samples of an RGB image. Throws DeviceError.
int choose_contrasting_colour(const MultiChannelImage& image);

}  // namespace limen::gui
