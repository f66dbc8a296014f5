#pragma once

#include <string>

#include "app/ui/toolkit/ui.hpp"

// Keyboard access to the controls. Tab and Shift+Tab move the focus, as Up and Down do in a pop-up. Enter or Space
// presses a button. The arrow keys and the wheel step a value.
namespace limen::gui {

/// Call at the start of a frame. Returns whether the frame's key is for the focus, and so is no shortcut.
bool update_focus(Ui& ui);

/// Makes Dear ImGui's last item, whose key in Ui::widget_rects is `id`, reachable by Tab. Returns whether it has the
/// focus. A click also focuses a slider or a text box.
bool add_focus_target(Ui& ui, const std::string& id, FocusTarget::Kind kind);
/// add_focus_target() for a button. Returns whether the keyboard pressed it.
bool add_button_focus(Ui& ui, const std::string& id);

/// The signed number of steps that the last item, a slider or a text box, was given in this frame; Shift gives ten for
/// each. Left and Right step a focused slider, Up and Down an active text box. The wheel acts over a focused item or,
/// with `always_takes_wheel`, over any.
int take_step_count(Ui& ui, bool always_takes_wheel = false);
/// The steps of the Left and Right keys alone.
int get_arrow_step_count(const Ui& ui);

}  // namespace limen::gui
