#pragma once

#include <string_view>

#include "app/ui/toolkit/ui.hpp"

// A tooltip leads with its first sentence, and shows the rest smaller. It lies beside its control, never on it.
namespace limen::gui {

/// Shows `text` after the pointer has hovered over the last item for the tooltip delay.
void add_tooltip(Ui& ui, std::string_view text);
/// The same for an area that is not a control.
void add_tooltip(Ui& ui, const Rect& box, std::string_view text);

}  // namespace limen::gui
