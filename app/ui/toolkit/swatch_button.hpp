#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/ui/toolkit/ui.hpp"

namespace limen::gui {

struct NamedColour {
  std::string_view name;
  ImU32 colour;
};

/// A disc of `colour`, or a ring unless `is_filled`, that opens a row of `choices`. Returns the index of the one
/// chosen.
std::optional<size_t> draw_swatch_button(Ui& ui, const std::string& id, const Rect& box, ImU32 colour, bool is_filled,
                                         std::span<const NamedColour> choices, std::string_view help);

}  // namespace limen::gui
