#pragma once

#include <optional>
#include <string_view>

// What the name of a fluorescence channel tells. Letter case and trailing digits, as in "Hoechst33342", are ignored.
namespace limen {

/// Whether `name` is a DNA stain or means the nuclei.
bool is_nuclear_channel_name(std::string_view name);
/// Whether `name` is a usual dye, filter cube or stained structure.
bool is_known_channel_name(std::string_view name);
/// The colour, as 0xRRGGBB, in which a channel of this name is usually shown.
std::optional<int> find_channel_colour(std::string_view name);

/// Display colours as 0xRRGGBB. The blue is lighter than pure blue, which is hard to see on black.
namespace channel_colour {
inline constexpr int blue = 0x2864FF;
inline constexpr int green = 0x00FF00;
inline constexpr int red = 0xFF0000;
inline constexpr int magenta = 0xFF00FF;
inline constexpr int cyan = 0x00FFFF;
inline constexpr int yellow = 0xFFFF00;
inline constexpr int orange = 0xFF8000;
inline constexpr int white = 0xFFFFFF;
}  // namespace channel_colour

}  // namespace limen
