#pragma once

#include <optional>
#include <string>

#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

/// Fills `box` with a square of saturation and value and a hue bar. Colours are 0xRRGGBB. Returns the colour picked.
std::optional<int> draw_colour_picker(Ui& ui, const std::string& id, Rect box, int colour);

/// Accepts six hexadecimal digits, with or without `#`.
std::optional<int> parse_hex_colour(std::string_view text);

}  // namespace limen::gui
