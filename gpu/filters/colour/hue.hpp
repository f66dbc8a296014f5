#pragma once

namespace limen {

inline constexpr int hue_count = 180;

/// Any integer as a hue from 0 to 179.
constexpr int wrap_hue(int hue) { return (hue % hue_count + hue_count) % hue_count; }

}  // namespace limen
